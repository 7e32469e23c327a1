"""Reading a real program's flags from its help."""

import re
from typing import Any

from pybash.commands.arguments import Arguments, flag, operands, option

_FLAG = re.compile(
    r"(?P<name>--?[A-Za-z0-9#:?.][\w.-]*)"
    r"(?:\[=?(?P<optional>[^]]+)\]|=(?P<attached>[^\s,]+)"
    r"| (?P<spaced><[^>]+>\S*|\[[^]]*\]\S*|[A-Z][A-Z_-]+(?=,|  |$)))?"
    r"(?:,\s*|\.\.\.)?"
)


def parse_help(text: str) -> type[Arguments]:
    """Lines such as `  -o, --output=FILE  where to write` become options, with the next line as help if need be."""
    fields: dict[str, Any] = {"operands": operands("ARG")}
    seen: set[str] = set()
    lines = re.sub(r",\n\s+(?=-)", ", ", text.expandtabs()).splitlines()
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        position = len(line) - len(line.lstrip())
        found: list[re.Match[str]] = []
        while position <= 10 + 200 * bool(found) and (match := _FLAG.match(line, position)):
            found.append(match)
            position = match.end()
        spellings = [match["name"].rstrip(".") for match in found if match["name"].rstrip(".") not in seen]
        if not spellings:
            continue
        seen.update(spellings)
        summary = line[position:].strip() or following.strip()
        value = next(filter(None, (m["optional"] or m["attached"] or m["spaced"] for m in found)), None)
        implied = "" if any(match["optional"] for match in found) else None
        fields[f"option{len(fields)}"] = (
            option(*spellings, help=summary, metavar=value.strip("<>."), implied=implied)
            if value
            else flag(*spellings, help=summary)
        )
    for name in dict.fromkeys(
        re.findall(r"(?<![\w-])--[a-z][\w-]*\w", text)
    ):  # ripgrep has opposites only in its prose
        if name not in seen and (opposite := f"--{name[5:]}" if name[:5] == "--no-" else f"--no-{name[2:]}") in seen:
            fields[f"option{len(fields)}"] = flag(name, help=f"the opposite of {opposite}")
    return type("Options", (Arguments,), fields)
