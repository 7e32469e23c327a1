"""diff: `edits` finds the changes, `formats` prints them, and `command` walks the files."""
