"""Turns syntax trees into Python functions."""
