"""Commands as HTTP endpoints."""
