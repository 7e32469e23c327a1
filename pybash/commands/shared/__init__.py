"""What several commands need: walking trees, and reading sizes and dates."""
