"""What several commands need: walking trees, reading sizes and dates, and working in bulk."""
