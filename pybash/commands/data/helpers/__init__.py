"""Small commands for scripts, with the names and options that Bashkit gave them."""
