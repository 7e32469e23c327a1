"""dotenv: set the shell's variables from .env files."""

import re
from collections.abc import Iterator

from pybash.commands import Arguments, CommandError, Context, command, flag, operands
from pybash.commands.data.reading import read_text
from pybash.syntax.quoting import always_quote

_GAP = re.compile(r"(?:\s++|#.*+)*+")
_ENTRY = re.compile(
    r"""(?:export[ \t]+)?([A-Za-z_][A-Za-z0-9_]*+)[ \t]*=(?:[ \t]*+'([^']*+)'|[ \t]*+"((?:[^"\\]|\\[\s\S])*+)"|"""
    r"""(?![ \t]*+['"])((?:\S++|[ \t]++(?![#\n]))*+))[ \t]*+(?:#.*+)?(?:\n|\Z)"""
)
_REFERENCE = r"\$\{(?P<name>\w++)(?::-(?P<default>[^}$]*+))?\}"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


class Options(Arguments):
    export: bool = flag("-e", "--export", help="export the variables")
    override: bool = flag("-o", "--override", help="replace variables that are set already")
    show: bool = flag("-p", "--print", help="print NAME=VALUE lines, and set nothing")
    shell: bool = flag("--shell", help="print the shell commands that would do the work")
    files: list[str] = operands("FILE")


def _entries(text: str, path: str) -> Iterator[re.Match[str]]:
    end = 0
    while (start := _GAP.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        if not (entry := _ENTRY.match(text, start)):
            line = text.count("\n", 0, start) + 1
            raise CommandError(f"{path}: line {line}: expected NAME=VALUE, with any quote closed")
        end = entry.end()
        yield entry


@command("dotenv", notes="FILE is .env by default. Outside single quotes, ${NAME} and ${NAME:-TEXT} are expanded.")
async def dotenv(ctx: Context, options: Options) -> None:
    values: dict[str, str] = {}

    def expand(match: re.Match[str]) -> str:
        if not match["name"]:
            return _ESCAPES.get(match[0][1], match[0][1])
        text = values.get(match["name"]) or ctx.env.get(match["name"]) or match["default"] or ""
        ctx.hold(4 * len(text))
        return text

    for path in options.files or [".env"]:
        for entry in _entries(await read_text(ctx, path), path):
            name, single, double, bare = entry.groups()
            pattern = _REFERENCE if double is None else _REFERENCE + r'|\\[ntr"\\$]'
            values[name] = re.sub(pattern, expand, double or (bare or "").strip()) if single is None else single
            await ctx.budget.pause()
    if options.show or not options.shell:
        text = "".join(f"{name}={value}\n" for name, value in values.items())
        return await ctx.stdout.print(f"printf %s {always_quote(text)}\n" if options.shell else text)
    for name, value in values.items():
        guard = "" if options.override else f"[[ -v {name} ]] || "
        await ctx.stdout.print(f"{guard}{name}={always_quote(value)}\n" + f"export {name}\n" * options.export)
