"""Commands that run inside the shell and change its state."""
