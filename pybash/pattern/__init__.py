"""One engine for regular expressions and globs."""
