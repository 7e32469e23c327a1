"""env and printenv."""

import re

from pybash.commands import Arguments, CommandError, Context, UsageError, command, flag, operands, option, refused
from pybash.commands.shared.failures import Failing
from pybash.commands.system.running import start
from pybash.kernel import signals

_ESCAPES = dict(zip("fnrtv#$\"'\\_", "\f\n\r\t\v#$\"'\\ ", strict=True))
_SPLIT_TOKEN = r"""(?s)'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"|(\s+|\\_)|(\\.|\$\{\w+\}|[^'"])|(.)"""


def _signals(text: str) -> frozenset[int]:
    numbers = {name: signals.parse_signal(name) for name in text.split(",")} if text else {}
    for name, number in numbers.items():
        if not number:
            raise UsageError(f"‘{name}’: invalid signal")
    return frozenset(filter(None, numbers.values()) if text else signals.NAMES)


class Options(Arguments):
    stop_at_operand = True
    empty: bool = flag("-i", "--ignore-environment", help="start from an empty environment; so does a lone -")
    end: str = flag("-0", "--null", value="\0", default="\n", help="end each variable with NUL")
    unset: list[str] = option("-u", "--unset", metavar="NAME", help="remove a variable")
    directory: str | None = option("-C", "--chdir", metavar="DIR", help="run the command in DIR")
    split: str | None = option("-S", "--split-string", metavar="TEXT", help="split TEXT into arguments, for #! lines")
    default: frozenset[int] = option(
        "--default-signal", metavar="SIGNALS", implied="", parse=_signals, help="stop ignoring these"
    )
    ignore: frozenset[int] = option(
        "--ignore-signal", metavar="SIGNALS", implied="", parse=_signals, help="ignore these"
    )
    unsupported: None = refused("--block-signal", "--list-signal-handling", "-v", "--debug")
    words: list[str] = operands("WORD")

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        """What follows -S and its value is parsed again, after the words of that value."""
        for place, word in enumerate(words):
            if match := re.fullmatch(r"(?s)(?:-[i0]*S|--split-string=?)(.*)", word):
                end = place + (1 if match[1] else 2)
                return [*words[:end], "--", *words[end:]]
            if not word.startswith("-") and (not place or words[place - 1] not in ("-u", "-C")):
                break
        return words


def _split(text: str, env: dict[str, str]) -> list[str]:
    def expand(match: re.Match[str]) -> str:
        if match[2] is None and match[1] not in _ESCAPES:
            raise CommandError(f"invalid sequence '{match[0]}' in -S")
        return _ESCAPES[match[1]] if match[2] is None else env.get(match[2], "")

    words: list[list[str]] = [[]]
    for token in re.finditer(_SPLIT_TOKEN, text):
        single, double, space, plain, stray = token.groups()
        if stray:
            raise CommandError("no terminating quote in -S string")
        if plain == "\\c" or (plain == "#" and not words[-1]):
            break
        if space:
            words.append([])
        elif single is not None:
            words[-1].append(re.sub(r"\\([\\'])", r"\1", single))
        else:
            words[-1].append(re.sub(r"(?s)\\(.)|\$\{(\w+)\}|\$", expand, plain or double))
    return ["".join(word) for word in words if word]


@command(
    "env",
    summary="run a command in a changed environment, or print it.",
    usage="[OPTION]... [NAME=VALUE]... [COMMAND [ARG]...]",
    failure=125,
)
async def env(ctx: Context, options: Options) -> int | None:
    if options.split is not None:
        try:
            inner = Options.parse(_split(options.split, ctx.env) + options.words)
        except ValueError as error:
            raise CommandError(str(error)) from None
        if inner.split is not None:
            raise CommandError("-S cannot be nested")
        inner.empty, inner.unset = inner.empty or options.empty, options.unset + inner.unset
        inner.directory, options = inner.directory or options.directory, inner
    words = options.words
    if words[:1] == ["-"]:
        options.empty, words = True, words[1:]
    variables = {} if options.empty else dict(ctx.env)
    for name in options.unset:
        if not name or "=" in name:
            raise CommandError(f"cannot unset ‘{name}’: Invalid argument")
        variables.pop(name, None)
    assignments = next((place for place, word in enumerate(words) if "=" not in word), len(words))
    variables.update(word.partition("=")[::2] for word in words[:assignments])
    if assignments == len(words):
        if options.directory is not None:
            raise UsageError("must specify command with --chdir (-C)")
        await ctx.stdout.print("".join(f"{name}={value}{options.end}" for name, value in variables.items()))
        return None
    if options.end != "\n":
        raise UsageError("cannot specify --null (-0) with command")
    if options.directory is not None:
        with Failing("cannot change directory to {}", options.directory):
            await ctx.fs.at(options.directory)
    child = await start(ctx, words[assignments:], env=variables, cwd=options.directory)
    child.ignored = child.ignored.difference(options.default or ()).union(options.ignore or ())
    return await child.wait()


class PrintOptions(Arguments):
    stop_at_operand = True
    end: str = flag("-0", "--null", value="\0", default="\n", help="end each value with NUL")
    names: list[str] = operands("VARIABLE")


@command("printenv", summary="print variables of the environment.", failure=2)
async def printenv(ctx: Context, options: PrintOptions) -> int:
    lines = [ctx.env[name] for name in options.names if name in ctx.env]
    if not options.names:
        lines = [f"{name}={value}" for name, value in ctx.env.items()]
    await ctx.stdout.print("".join(line + options.end for line in lines))
    return int(len(lines) < len(options.names))
