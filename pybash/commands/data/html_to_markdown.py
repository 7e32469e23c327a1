"""html-to-markdown: convert HTML to Markdown."""

import warnings
from typing import Any

from bs4 import BeautifulSoup, ParserRejectedMarkup
from markdownify import MarkdownConverter

from pybash.commands import Arguments, CommandError, Context, command, operands, option
from pybash.commands.data.reading import read_text
from pybash.limits import LimitExceeded
from pybash.pattern.watchdog import check

# The tags whose start ends each of these, where HTML lets its end tag be left out.
_ENDED_BY = {"li": "li", "p": "p li div ul ol table pre h1 h2 h3 h4 h5 h6", "dt": "dt dd", "dd": "dt dd"}
_ENDED_BY |= {"td": "td th tr", "th": "td th tr", "tr": "tr", "option": "option"}


class Options(Arguments):
    bullet: str = option("-b", "--bullet", metavar="CHAR", choices=["-", "+", "*"], default="-", help="for lists")
    fence: str = option("-c", "--code", metavar="FENCE", choices=("```", "~~~"), default="```", help="around code")
    rule: str = option("-r", "--hr", metavar="TEXT", default="---", help="for a horizontal rule")
    headings: str = option(
        "--heading-style", metavar="STYLE", choices=("atx", "setext"), default="atx", help="# or underlined"
    )
    files: list[str] = operands("FILE")


class _Page(BeautifulSoup):
    def __init__(self, text: str, nesting: int) -> None:
        self.nesting = nesting
        with warnings.catch_warnings(action="ignore"):  # that the text looks like XML or a URL
            super().__init__(text, "html.parser")

    def handle_starttag(self, name: str, *arguments: Any, **named: Any) -> Any:
        check(1000)
        while name in _ENDED_BY.get(innermost := self.tagStack[-1].name, "").split():
            self.handle_endtag(innermost)
        if len(self.tagStack) > self.nesting:
            raise LimitExceeded("nesting")
        return super().handle_starttag(name, *arguments, **named)


class _Converter(MarkdownConverter):
    def __init__(self, chosen: Options) -> None:
        style = "atx" if chosen.headings == "atx" else "underlined"
        super().__init__(heading_style=style, bullets=chosen.bullet, table_infer_header=True)
        self.chosen = chosen

    def escape(self, text: str, *arguments: Any) -> str:
        check(len(text))
        escaped: str = super().escape(text, *arguments)  # type: ignore[misc]
        return escaped.replace("<", "\\<")  # or the page's text would become tags

    def convert_head(self, element: Any, text: str, parent_tags: Any) -> str:
        return ""

    convert_title = convert_head

    def convert_hr(self, element: Any, text: str, parent_tags: Any) -> str:
        return f"\n\n{self.chosen.rule}\n\n"

    def convert_em(self, element: Any, text: str, parent_tags: Any) -> str:
        core = text.strip()
        return text.replace(core, f"_{core}_") if core and "_noformat" not in parent_tags else text

    convert_i = convert_em

    def convert_pre(self, element: Any, text: str, parent_tags: Any) -> str:
        classes = [name for tag in (element, element.code) if tag for name in tag.get("class", ())]
        language = next((name[9:] for name in classes if name.startswith("language-")), "")
        fence = self.chosen.fence
        while fence in text:
            fence += fence
        return f"\n\n{fence}{language}\n" + text.strip("\n") + f"\n{fence}\n\n"


@command("html-to-markdown")
async def html_to_markdown(ctx: Context, options: Options) -> None:
    for path in options.files or ["-"]:
        text = await read_text(ctx, path, 10)
        try:
            result = _Converter(options).convert_soup(_Page(text, ctx.budget.limits.nesting)).strip("\n")
        except RecursionError:
            raise LimitExceeded("nesting") from None
        except (ParserRejectedMarkup, ValueError):
            raise CommandError(f"{path}: the HTML cannot be read") from None
        await ctx.stdout.print(result and result + "\n")
