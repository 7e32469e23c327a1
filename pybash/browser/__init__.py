"""The Python side of the JavaScript package."""
