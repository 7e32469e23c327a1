"""The `pybash` command."""

import sys
from importlib import import_module

_SUBCOMMANDS = {"fmt": "pybash.cli.fmt", "mcp": "pybash.cli.mcp", "serve": "pybash.cli.serve"}


def main() -> int:
    arguments = sys.argv[1:]
    name = arguments.pop(0) if arguments and arguments[0] in _SUBCOMMANDS else ""
    try:
        return int(import_module(_SUBCOMMANDS.get(name, "pybash.cli.run")).main(arguments))
    except ModuleNotFoundError as error:
        if name not in ("mcp", "serve"):
            raise
        problem = f"{name} needs {error.name}: install pybash with its extra, as in pip install '.[{name}]'"
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except ValueError as error:
        problem = str(error)
    except KeyboardInterrupt:
        return 130
    print(f"pybash: {problem}", file=sys.stderr)
    return 2
