"""awk, as gawk 5 has it. `parser`, `resolver` and `compiler` make Python of a program, which runs on a `Machine`."""

COMMANDS: dict[str, str] = {"main": "awk gawk"}
