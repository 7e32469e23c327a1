"""What `git diff --check` finds in added lines."""

import re
from itertools import takewhile

from pybash.commands.git.base import fatal
from pybash.commands.git.changes import Delta, content
from pybash.commands.git.lines import compare, is_binary, split_lines
from pybash.commands.git.repository import Repository
from pybash.text import decode

_MARKER = re.compile(rb"([<=>|])\1{6}\s")


def _blanks_at_end(lines: list[bytes]) -> int:
    return len(list(takewhile(bytes.isspace, reversed(lines))))


async def complaints(repo: Repository, delta: Delta) -> str:
    attributes, budget = await repo.attributes.of(delta.path), repo.ctx.budget
    if repo.setting("core.whitespace") or "whitespace" in attributes:
        raise fatal("--check has only git's default rules for white space")
    before, after = await content(repo.objects, delta.old), await content(repo.objects, delta.new)
    if is_binary(after) or attributes.get("diff") is False:
        return ""
    old, new, found = split_lines(before, budget), split_lines(after, budget), []
    for change in await compare(old, new, budget):
        for number, line in enumerate(new[change.new_start : change.new_end], change.new_start + 1):
            if _MARKER.match(line):
                found.append(f"{number}: leftover conflict marker")
            text = line.removesuffix(b"\n")
            faults = ["trailing whitespace"] * text.endswith((b" ", b"\t", b"\r"))
            faults += ["space before tab in indent"] * bool(re.match(rb"[ \t]* \t", text.rstrip()))
            if faults:
                found.append(f"{number}: {', '.join(faults)}.\n+{decode(text)}")
    if (blanks := _blanks_at_end(new)) > _blanks_at_end(old):
        found.append(f"{len(new) - blanks + 1}: new blank line at EOF.")
    return "".join(f"{delta.path}:{line}\n" for line in found)
