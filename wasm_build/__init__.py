"""Builds dist/site: the wheel, Pyodide, the JavaScript shim and the playground. It needs no CDN."""
