"""Processes as coroutines: the scheduler, descriptors, pipes, signals and the budget."""
