"""awk: run a program of patterns and actions over records."""

from typing import Any

from pybash.commands import (
    Arguments,
    CommandError,
    Context,
    UsageError,
    command,
    either,
    flag,
    operands,
    option,
    refused,
)
from pybash.commands.arguments import Asked
from pybash.commands.awk.compiler import Compiled, Compiler
from pybash.commands.awk.machine import ASSIGNMENT, Machine
from pybash.commands.awk.nodes import Program
from pybash.commands.awk.parser import Parser
from pybash.commands.awk.resolver import Resolver
from pybash.commands.awk.values import FatalError
from pybash.lazy import script_cache
from pybash.text import decode

_MAX_PROGRAM = 1 << 20  # Python's compiler cannot be interrupted, and takes seconds over more
_COMMAND_LINE = "cmd. line"


class Options(Arguments):
    stop_at_operand = True
    sources: list[Any] = either(
        option("-f", "--file", metavar="FILE", parse=lambda path: (path, None), help="read the program from FILE"),
        option(
            "-e", "--source", metavar="TEXT", parse=lambda text: (_COMMAND_LINE, text), help="add TEXT to the program"
        ),
    )
    assignments: list[str] = either(
        option("-F", "--field-separator", metavar="FS", parse="FS={}".format, help="split fields at FS"),
        option("-v", "--assign", metavar="NAME=VALUE", help="set a variable before the program starts"),
    )
    library: str | None = option(
        "-i", "--include", metavar="inplace", help="replace each file by what is printed for it"
    )
    version: bool = flag("-V", help="show the version")
    defaults: bool = flag("-r", "--re-interval", "-O", "--optimize", help="have no effect: they are the default")
    unsupported: None = refused(
        *("-b", "--characters-as-bytes", "-c", "--traditional", "-P", "--posix", "-M", "--bignum", "-n"),
        *("--non-decimal-data", "-l", "--load", "-L", "--lint", "-S", "--sandbox", "-E", "--exec"),
        *("-d", "--dump-variables", "-D", "--debug", "-o", "--pretty-print", "-p", "--profile", "-W"),
    )
    operands: list[str] = operands("FILE")


@script_cache(maxsize=256)
def _compile(sources: tuple[tuple[str, str], ...], given: frozenset[str], nesting: int) -> Compiled:
    if sum(len(text) for _, text in sources) > _MAX_PROGRAM:
        raise CommandError(f"the program is longer than {_MAX_PROGRAM} characters")
    program = Program({}, [], {})
    for origin, text in sources:
        Parser(text, origin, program, nesting).parse()
    return Compiler(Resolver(program, given)).compile()


async def _read(ctx: Context, path: str) -> str:
    try:
        return decode(await (await ctx.open(path)).read())
    except OSError as error:
        raise CommandError(f"fatal: cannot open source file `{path}' for reading: {error.strerror}") from None


@command(
    "awk", "gawk", usage="[OPTION]... {PROGRAM | -f FILE} [FILE | NAME=VALUE]...", failure=2, version="GNU Awk 5.2.1"
)
async def awk(ctx: Context, options: Options) -> int:
    if options.version:
        raise Asked("--version")
    if options.library not in (None, "inplace", "inplace.awk"):
        raise UsageError("option '-i' takes only 'inplace'; use -f for a library")
    if not options.sources and not options.operands:
        raise UsageError("a program is required")
    sources = options.sources or [(_COMMAND_LINE, options.operands.pop(0))]
    sources = [(origin, await _read(ctx, origin) if text is None else text) for origin, text in sources]
    for text in options.assignments:
        if not ASSIGNMENT.fullmatch(text):
            raise CommandError(f"`{text}' argument to `-v' not in `var=value' form", 2 if "=" in text else 1)
    given = frozenset(text.partition("=")[0] for text in (*options.assignments, *options.operands) if "=" in text)
    compiled = _compile(tuple(sources), given, ctx.budget.limits.nesting)
    machine = Machine(ctx, compiled, [ctx.name, *options.operands])
    machine.edits_in_place = options.library is not None
    try:
        return await _run(ctx, machine, compiled, options)
    finally:  # it is full of cycles, and Python's collector counts objects, not bytes
        del ctx.budget.gauges[ctx]
        for cell in machine.program.cells.values():
            cell.cell_contents = None
        vars(machine).clear()


async def _run(ctx: Context, machine: Machine, compiled: Compiled, options: Options) -> int:
    try:
        for text in options.assignments:
            machine.assign_from_outside(*text.split("=", 1))
        status = await machine.run()
    except FatalError as error:
        place = compiled.place(error.__traceback__)
        if count := int(machine.record.number - machine.record.earlier):
            place += f"(FILENAME={machine.specials['FILENAME']} FNR={count}) " * bool(place)
        await machine.streams.flush()
        await ctx.warn(f"{place}fatal: {error}")
        status = 2
    await machine.streams.close_all()
    return status
