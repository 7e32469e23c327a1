"""Commands that the embedding program supplies as plain Python functions."""
