"""curl: its options, URL patterns, request bodies and --write-out."""
