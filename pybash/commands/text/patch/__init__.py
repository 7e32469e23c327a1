"""patch: `reader` parses diffs, `hunks` fits them to a file, and `command` changes the files."""
