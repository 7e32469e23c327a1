"""Bash's syntax: the parser, its typed nodes, quoting, and the printer."""
