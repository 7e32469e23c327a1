"""xan. `command` finds the subcommand; `expressions`, `functions` and `aggregates` are its language."""
