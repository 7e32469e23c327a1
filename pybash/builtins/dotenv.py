"""dotenv. The program of that name reads the files; only a builtin can set the variables."""

from pybash.builtins.declaration import builtin
from pybash.runtime.shell import Shell
from pybash.runtime.traps import evaluate
from pybash.syntax.quoting import always_quote


@builtin("dotenv [-eop] [file ...]")
async def dotenv(sh: Shell, argv: list[str]) -> int:
    """Set variables from each FILE, by default .env.

    -e exports them, -o replaces those that are set already, and -p only prints them.
    """
    words = " ".join(map(always_quote, argv[1:]))
    script = f'builtin eval "$(/usr/bin/dotenv --shell {words} || echo false)"'
    if not {"--help", "--version", "--shell"}.isdisjoint(argv):
        script = f"/usr/bin/dotenv {words}"
    await evaluate(sh, script, sh.site.line, "dotenv")
    return +sh.status
