"""The patch of a conflict or a merge: one file against several parents, as `git diff --cc` shows it."""

import re

from pybash.commands.git.base import NO_SHA, Entry
from pybash.commands.git.changes import content
from pybash.commands.git.lines import compare, is_binary, split_lines
from pybash.commands.git.patches import DiffOptions, context_of
from pybash.commands.git.repository import Repository
from pybash.commands.text.diff.edits import find_changes
from pybash.text import decode

Row = tuple[bytes, set[int]]
"""A line that is gone, and the parents that had it."""


async def _join(repo: Repository, known: list[Row], lines: list[bytes], parent: int) -> list[Row]:
    """Lines that several parents lost are shown once."""
    rows, done = list[Row](), 0
    for a, b, c, d in await find_changes([line for line, _ in known], lines, repo.ctx.budget):
        rows += [(line, had | {parent}) for line, had in known[done:a]] + known[a:b]
        rows += [(line, {parent}) for line in lines[c:d]]
        done = b
    return rows + [(line, had | {parent}) for line, had in known[done:]]


def _shown(new: dict[int, set[int]], lost: dict[int, list[Row]], count: int, context: int) -> list[list[int]]:
    """The changed places of each hunk. Those where the outcome is simply one parent's are left out."""

    def hunks(places: list[int], gap: int) -> list[list[int]]:
        groups: list[list[int]] = []
        for at in places:
            is_near = groups and at - groups[-1][-1] - (groups[-1][-1] in new) < gap
            groups[-1].append(at) if is_near else groups.append([at])
        return groups

    kept = []
    for group in hunks(sorted({*new, *lost}), context):
        sets = [new[at] for at in group if at in new] + [had for at in group for _, had in lost.get(at, [])]
        if len(sets[0]) == count or any(other != sets[0] for other in sets):
            kept += group
    return hunks(kept, 2 * context + 1)


async def combined_patch(
    repo: Repository, path: str, parents: list[Entry], outcome: Entry, options: DiffOptions, is_stored: bool
) -> str:
    objects, context, sides = repo.objects, context_of(repo, options), range(len(parents))
    *texts, text = [await content(objects, entry) for entry in (*parents, outcome)]
    *names, name = [
        await objects.abbreviate(sha) for sha in (*(p.sha for p in parents), outcome.sha if is_stored else NO_SHA)
    ]
    head = f"diff --cc {repo.quote(path)}\nindex {','.join(names)}..{name}\n"
    if any(map(is_binary, [*texts, text])):
        return head + "Binary files differ\n"
    lines, new, lost = split_lines(text, repo.ctx.budget), dict[int, set[int]](), dict[int, list[Row]]()
    for side in sides:
        old = split_lines(texts[side], repo.ctx.budget)
        for a, b, c, d in await compare(old, lines, repo.ctx.budget):
            if a < b:
                lost[c] = await _join(repo, lost.get(c, []), old[a:b], side)
            for at in range(c, d):
                new.setdefault(at, set()).add(side)

    def rows(start: int, end: int) -> list[tuple[str, bytes]]:
        found = []
        for at in range(start, end):
            found += [("".join(" -"[side in had] for side in sides), line) for line, had in lost.get(at, [])]
            found += [("".join(" +"[side in new.get(at, ())] for side in sides), line) for line in lines[at : at + 1]]
        return found

    def sizes(part: list[tuple[str, bytes]]) -> list[int]:
        """In each parent, and then in the outcome."""
        owned = [sum(marks[side] == ("-" if "-" in marks else " ") for marks, _ in part) for side in sides]
        return [*owned, sum("-" not in marks for marks, _ in part)]

    body, done, before, fence = "", 0, sizes([]), "@" * (len(parents) + 1)
    for group in _shown(new, lost, len(parents), context):
        start, end = max(group[0] - context, 0), group[-1] + (group[-1] in new) + context
        part, skipped = rows(start, end + (end >= len(lines))), rows(done, start)
        before = [*map(sum, zip(before, sizes(skipped), strict=True))]
        ranges = [f"{'-+'[at == len(parents)]}{before[at] + 1},{size}" for at, size in enumerate(sizes(part))]
        title = next((line for line in reversed(lines[done:start]) if re.match(rb"[A-Za-z_$]", line)), b"")
        body += f"{fence} {' '.join(ranges)} {fence} {decode(title[:40].rstrip()[:-1])}".rstrip() + "\n"
        lead = len(rows(start, group[0]))  # git counts the lines that are gone from there, and does not show them
        part_shown = [row for at, row in enumerate(part) if at >= lead or "-" not in row[0]]
        body += "".join(marks + decode(line).removesuffix("\n") + "\n" for marks, line in part_shown)
        before, done = [*map(sum, zip(before, sizes(part), strict=True))], end
    return (
        f"{head}--- {repo.quote('a/' + path)}\n+++ {repo.quote('b/' + path)}\n{body}" if body or not is_stored else ""
    )
