"""xan: a toolkit for CSV files."""

import textwrap

from pybash.commands import Arguments, Context, Output, UsageError, command, operands
from pybash.commands.arguments import Asked
from pybash.commands.data.xan import columns, display, files, rows, summaries  # noqa: F401 - they declare subcommands
from pybash.commands.data.xan.aggregates import AGGREGATES
from pybash.commands.data.xan.expressions import evaluating
from pybash.commands.data.xan.functions import FUNCTIONS
from pybash.commands.data.xan.shared import SUBCOMMANDS, Common
from pybash.kernel.pipes import Collector

_NOTES = "\n".join(
    [
        *(f"  {name:<11} {SUBCOMMANDS[name].summary}" for name in sorted(SUBCOMMANDS) if len(name) > 1),
        "",
        "COLUMNS: a,b or 0,2 or a:c or 'vec_*', or '!a' for all but a. `xan COMMAND --help` lists the options.",
        "Operators: + - * / // % ** ++ == != < <= > >= eq ne lt le gt ge && || ! in, x[i], x[i:j], x.f(), x | f(_)",
        textwrap.fill("Functions: " + " ".join(sorted([*FUNCTIONS, "col", "if", "index"])), 110),
        textwrap.fill("Aggregates: " + " ".join(sorted(AGGREGATES)), 110),
    ]
)


class Options(Arguments):
    stop_at_operand = True
    help_spellings = ("-h",)
    words: list[str] = operands("WORD", least=1)


@command("xan", usage="COMMAND [OPTION]... [ARGUMENT]... [FILE]", notes=_NOTES)
async def xan(ctx: Context, options: Options) -> None:
    name, *words = options.words
    if name not in SUBCOMMANDS:
        raise UsageError(f"unknown command '{name}'")
    chosen = SUBCOMMANDS[name]
    try:
        settings = chosen.parse(words)
    except Asked:
        return await ctx.stdout.print(chosen.help())
    assert isinstance(settings, Common)
    kept = Collector(ctx.budget)  # the file to write may be the one being read
    if settings.output:
        ctx.stdout = Output(kept, ctx.budget)
    try:
        with evaluating():
            await chosen.body(ctx, settings)
    finally:
        data = await kept.collect()
    if settings.output:
        await ctx.fs.write_bytes(settings.output, data)
