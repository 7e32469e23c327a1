"""markdown: convert Markdown to HTML."""

from functools import cache
from typing import Any

from markdown_it import MarkdownIt

from pybash.commands import Arguments, Context, command, flag, operands
from pybash.commands.data.reading import read_text
from pybash.limits import LimitExceeded
from pybash.pattern.watchdog import check


class Options(Arguments):
    html: bool = flag("--html", help="pass HTML in the text through, instead of escaping it")
    breaks: bool = flag("--breaks", help="make every newline a line break")
    files: list[str] = operands("FILE")


def _watch(state: Any, *_: object) -> bool:
    """A rule that matches nothing. Past its own depth limit the library would drop text in silence."""
    check(200)
    if state.level > state.md.options.maxNesting // 2 and hasattr(state, "blkIndent"):
        raise LimitExceeded("nesting")
    return False


@cache
def _parser(html: bool, breaks: bool) -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": html, "breaks": breaks})
    parser.block.ruler.before("table", "watch", _watch)
    parser.inline.ruler.before("text", "watch", _watch)
    return parser


@command("markdown", notes="It follows CommonMark, with tables and strikethrough.")
async def markdown(ctx: Context, options: Options) -> None:
    for path in options.files or ["-"]:
        text = await read_text(ctx, path, 40)
        try:
            await ctx.stdout.print(_parser(options.html, options.breaks).render(text))
        except RecursionError:
            raise LimitExceeded("nesting") from None
