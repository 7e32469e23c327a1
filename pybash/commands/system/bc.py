"""bc: calculate with numbers of any length."""

from functools import cache

from pybash.commands import Arguments, CommandError, Context, Input, command, flag, operands, refused
from pybash.commands.system.bc_library import LIBRARY
from pybash.commands.system.bc_machine import Machine
from pybash.commands.system.bc_numbers import BcError
from pybash.commands.system.bc_syntax import BadSyntax, Node, Parser, Quit
from pybash.kernel.budget import OBJECT_SIZE
from pybash.text import decode

_NOTES = "It reads the files, then standard input. As in GNU's bc, a mistake is reported and the status stays 0."


class Options(Arguments):
    help_spellings, version_spellings = ("-h",), ("-v",)
    library: bool = flag("-l", "--mathlib", help="define s, c, a, l, e and j, and set scale to 20")
    quiet: bool = flag("-q", "--quiet", help="print no greeting, as always")
    unsupported: None = refused("-i", "--interactive", "-s", "--standard", "-w", "--warn")
    files: list[str] = operands("FILE")


@cache
def _library() -> dict[str, Node]:
    parser = Parser(LIBRARY, 100)
    parser.tokens.insert(0, "}")
    return {definition[1]: definition for definition in parser.statements("}")[1]}


async def _run(ctx: Context, machine: Machine, source: Input) -> None:
    """Each line runs once it is complete, so bc can be talked to through a pipe."""
    text, number, in_braces = "", 0, False
    name = "(standard_in)" if source is ctx.stdin else source.name
    while line := await source.read_line():
        text, number = text + decode(line).removesuffix("\n") + "\n", number + 1
        ctx.budget.reserve(OBJECT_SIZE * len(line))
        await ctx.budget.pause()
        if text.endswith("\\\n") or (in_braces and b"}" not in line):
            continue
        parser, problem = Parser(text, ctx.budget.limits.nesting), ""
        in_braces = parser.tokens.count("{") > parser.tokens.count("}")
        try:
            await machine.run(parser.statements("\n"))
        except BadSyntax as error:
            if error.args[0]:
                continue
            problem = f"{name} {number}: syntax error\n"
        except BcError as error:
            problem = f"Runtime error: {error}\n"
        text, in_braces = "", False
        await machine.output.flush()
        if problem:
            await ctx.stderr.print(problem)
    if text:
        await ctx.stderr.print(f"{name} {number}: syntax error\n")


@command("bc", notes=_NOTES)
async def bc(ctx: Context, options: Options) -> None:
    length = ctx.env.get("BC_LINE_LENGTH", "70")
    machine = Machine(ctx, int(length) if length.isascii() and length.isdigit() and len(length) < 9 else 70)
    if options.library:
        machine.library, machine.settings["scale"] = _library(), 20
    try:
        for path in [*options.files, "-"]:
            try:
                source = await ctx.open(path)
            except OSError:
                raise CommandError(f"File {path} is unavailable.") from None
            await _run(ctx, machine, source)
    except Quit:
        await machine.output.flush()
