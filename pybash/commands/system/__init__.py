"""Commands about the simulated machine, its processes, time and numbers."""

COMMANDS: dict[str, str] = {}
