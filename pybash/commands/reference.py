"""Prints the command reference, docs/commands.md, from the commands' declarations."""

import sys

from pybash.commands.catalog import MODULES, OPTIONAL_MODULES, declaration

_INTRODUCTION = """# Commands

Each entry is the command's `--help`. Any other option of the real tool is refused by name. The shell's builtins are
listed by `help`. The [network](network.md)'s commands exist only where it is turned on.
This page is generated: change a command's declaration, then run `make docs`.
"""


def reference() -> str:
    names = sorted(MODULES | OPTIONAL_MODULES)
    entries = [f"## {name}\n\n````text\n{declaration(name).help()}````\n" for name in names]
    return "\n".join([_INTRODUCTION, " ".join(f"[{name}](#{name})" for name in names) + "\n", *entries])


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
