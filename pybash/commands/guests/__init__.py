"""Other languages, which run in WebAssembly. They exist only with `python=True` or `javascript=True`."""

COMMANDS = {"python": "python python3", "javascript": "bun deno js-exec node ts typescript"}
