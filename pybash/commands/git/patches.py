"""The ways to print changes to files: patches, statistics and names."""

import re
from typing import NamedTuple

from pybash.commands import either, flag, option
from pybash.commands.git.base import NO_SHA, Snapshot, Words, plural
from pybash.commands.git.changes import Delta, content, deltas
from pybash.commands.git.lines import compare, hunks, is_binary, split_lines
from pybash.commands.git.objects import Objects
from pybash.commands.git.repository import Repository
from pybash.commands.text.diff.edits import common_prefix
from pybash.text import decode

_WIDTH = 80
_LOOSENERS = {
    "all": lambda line: b"".join(line.split()),
    "amount": lambda line: re.sub(rb"\s+", b" ", line.rstrip()),
    "end": bytes.rstrip,
}


class DiffOptions(Words):
    patch: bool = flag("-p", "-u", "--patch", help="show the patch")
    no_patch: bool = flag("-s", "--no-patch", help="show no changes")
    context: int | None = option("-U", "--unified", metavar="N", help="show N lines of context")
    stat: bool = flag("--stat", help="show a histogram of changed lines")
    width: int = option("--stat-width", metavar="N", default=0, help="in N columns; also --stat=N")
    numstat: bool = flag("--numstat", help="show the numbers of added and removed lines")
    shortstat: bool = flag("--shortstat", help="show only the totals")
    summary: bool = flag("--summary", help="show new, deleted and renamed files")
    name_only: bool = flag("--name-only", help="show only the names")
    name_status: bool = flag("--name-status", help="show the names, and how each changed")
    nul: bool = flag("-z", help="end names with NUL, and do not quote them")
    letters: str = option("--diff-filter", metavar="LETTERS", default="", help="keep these statuses; drop lower case")
    renames: bool = either(
        flag("-M", "--find-renames", help="find renames (the default)"),
        flag("--no-renames", value=False, help="show a rename as a removal and an addition"),
        default=True,
    )
    loose: str = either(
        flag("-w", "--ignore-all-space", value="all", help="ignore white space"),
        flag("-b", "--ignore-space-change", value="amount", help="ignore the amount of white space"),
        flag("--ignore-space-at-eol", value="end", help="ignore white space at the ends of lines"),
        default="",
    )
    swap: bool = flag("-R", help="swap the two sides")
    no_prefix: bool = flag("--no-prefix", help="leave a/ and b/ out")
    color: str = option("--color", metavar="WHEN", choices=("never", "auto"), help="there is never colour")
    plain: bool = flag("--no-color", "--no-ext-diff", "--no-textconv", help="changes nothing here")

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        return [
            new
            for word in words
            for new in (["--stat", "--stat-width" + word[6:]] if word[:7] == "--stat=" else [word])
        ]

    @property
    def wants_patch(self) -> bool:
        return self.patch or self.context is not None

    @property
    def has_table(self) -> bool:
        return self.stat or self.numstat or self.shortstat or self.summary

    @property
    def has_format(self) -> bool:
        return self.has_table or self.wants_patch or self.name_only or self.name_status


def context_of(repo: Repository, options: DiffOptions) -> int:
    return max(int(repo.setting("diff.context", "3")) if options.context is None else options.context, 0)


class _Compared(NamedTuple):
    """For a binary file the counts are sizes."""

    delta: Delta
    added: int
    removed: int
    is_binary: bool
    text: str


def _display(repo: Repository, delta: Delta) -> str:
    old, new = delta.source, delta.path
    if old == new or repo.quote(old + new) != old + new:
        return repo.quote(new) if old == new else f"{repo.quote(old)} => {repo.quote(new)}"
    head = old.rfind("/", 0, common_prefix(old, new)) + 1
    ends = [name[max(head - 1, 0) :][::-1] for name in (old, new)]
    tail = ends[0].rfind("/", 0, common_prefix(*ends)) + 1
    middle = f"{old[head : len(old) - tail]} => {new[head : len(new) - tail]}"
    return f"{old[:head]}{{{middle}}}{old[len(old) - tail :]}" if head or tail else middle


def _totals(files: list[_Compared]) -> str:
    added, removed = (sum(file[side] for file in files if not file.is_binary) for side in (1, 2))  # type: ignore[misc]
    parts = [f" {plural(len(files), 'file')} changed"]
    parts += [plural(added, "insertion") + "(+)"] * bool(added or not removed)
    parts += [plural(removed, "deletion") + "(-)"] * bool(removed or not added)
    return ", ".join(parts) + "\n"


def _histogram(repo: Repository, files: list[_Compared], width: int) -> str:
    names = [_display(repo, file.delta) for file in files]
    most = max((file.added + file.removed for file in files if not file.is_binary), default=0)
    binary = max((10 + len(f"{file.added}{file.removed}") for file in files if file.is_binary), default=0)
    digits, name_width, bar_width = max(len(str(most)), 3 * bool(binary)), max(map(len, names)), max(most, binary)
    width = max(width, 22 + digits)
    room = width - digits - 6
    if name_width + bar_width > room:
        bar_width = min(bar_width, max(width * 3 // 8 - digits - 6, 6))
        name_width = min(name_width, room - bar_width)
        bar_width = room - name_width

    def scaled(count: int) -> int:
        return count and 1 + count * (bar_width - 1) // most

    rows = []
    for name, (_, added, removed, is_bytes, _) in zip(names, files, strict=True):
        if len(name) > name_width:
            name = "..." + re.sub("^[^/]*(?=/)", "", name[3 - name_width :])
        if is_bytes:
            figure = "Bin".rjust(digits) + f" {removed} -> {added} bytes" * bool(added or removed)
        else:
            figure = f"{added + removed:{digits}} "
            if bar_width <= most:
                total = max(scaled(added + removed), 2 * bool(added and removed))
                added = scaled(added) if added < removed else total - scaled(removed)
                removed = total - added
            figure += "+" * added + "-" * removed
        rows.append(f" {name:{name_width}} | {figure.rstrip()}\n")
    return "".join(rows)


def _summary(repo: Repository, delta: Delta) -> str:
    old, new, name = delta.old, delta.new, _display(repo, delta)
    if not (old and new):
        name = repo.quote(delta.path if new else delta.source)
        return "".join(
            f" {'create' if new else 'delete'} mode {entry.mode:o} {name}\n" for entry in (old, new) if entry
        )
    modes = f" mode change {old.mode:o} => {new.mode:o}" * (old.mode != new.mode)
    if delta.status == "R":
        return f" rename {name} ({delta.score}%)\n" + (modes and modes + "\n")
    return modes and f"{modes} {name}\n"


async def _patch(repo: Repository, file: _Compared, options: DiffOptions) -> str:
    _, path, old, new, source, score = file.delta
    has_prefix = not (options.no_prefix or repo.enabled("diff.noprefix"))
    a, b = ("b/", "a/") if options.swap else ("a/", "b/")
    names = (a, source if old else path), (b, path if new else source)
    a, b = (repo.quote(side * has_prefix + name.removeprefix("/")) for side, name in names)
    lines = [f"diff --git {a} {b}"]
    if old and new:
        lines += [f"old mode {old.mode:o}", f"new mode {new.mode:o}"] * (old.mode != new.mode)
    else:
        lines += [f"{'new' if new else 'deleted'} file mode {entry.mode:o}" for entry in (old, new) if entry]
    if score:
        lines += [f"similarity index {score}%", f"rename from {repo.quote(source)}", f"rename to {repo.quote(path)}"]
    if not (old and new and old.sha == new.sha):
        shas = [await repo.objects.abbreviate(entry.sha if entry else NO_SHA) for entry in (old, new)]
        lines.append(f"index {shas[0]}..{shas[1]}" + (f" {old.mode:o}" if old and new and old.mode == new.mode else ""))
        a, b = a if old else "/dev/null", b if new else "/dev/null"
        if file.is_binary:
            lines.append(f"Binary files {a} and {b} differ")
        elif file.text:
            lines += [f"{mark} {name}" + "\t" * (" " in name) for mark, name in (("---", a), ("+++", b))]
    return "\n".join(lines) + "\n" + file.text


async def _compare(repo: Repository, delta: Delta, options: DiffOptions) -> _Compared:
    objects, budget = repo.objects, repo.ctx.budget
    before, after = await content(objects, delta.old), await content(objects, delta.new)
    if is_binary(before) or is_binary(after) or (await repo.attributes.of(delta.path)).get("diff") is False:
        return _Compared(delta, len(after) * (before != after), len(before) * (before != after), True, "")
    old, new = split_lines(before, budget), split_lines(after, budget)
    changes = await compare(old, new, budget, _LOOSENERS.get(options.loose))
    text = (
        b"".join(hunk.as_unified(0) for hunk in hunks(old, new, changes, context_of(repo, options)))
        if options.wants_patch
        else b""
    )
    budget.reserve(len(text))
    return _Compared(
        delta, sum(d - c for _, _, c, d in changes), sum(b - a for a, b, _, _ in changes), False, decode(text)
    )


async def selected(objects: Objects, old: Snapshot, new: Snapshot, options: DiffOptions) -> list[Delta]:
    return filtered(await deltas(objects, *((new, old) if options.swap else (old, new)), options.renames), options)


def filtered(found: list[Delta], options: DiffOptions) -> list[Delta]:
    kept = re.sub("[^A-Z]", "", options.letters) or "ADMRT"
    return [delta for delta in found if delta.status in kept and delta.status.lower() not in options.letters]


def _names(delta: Delta, options: DiffOptions) -> list[str]:
    if options.name_only:
        return [delta.path]
    if delta.score:
        return [f"R{delta.score:03}", delta.source, delta.path]
    return [delta.status, delta.source if delta.old else delta.path]


async def render(repo: Repository, old: Snapshot, new: Snapshot, options: DiffOptions) -> str:
    is_shown = options.has_format and not options.no_patch
    return await render_deltas(repo, await selected(repo.objects, old, new, options) if is_shown else [], options)


async def render_deltas(repo: Repository, found: list[Delta], options: DiffOptions) -> str:
    if options.name_only or options.name_status:
        rows = [_names(delta, options) for delta in found]
        return "".join("\0".join(row) + "\0" if options.nul else "\t".join(map(repo.quote, row)) + "\n" for row in rows)
    files = [await _compare(repo, delta, options) for delta in found]
    if options.loose:
        files = [file for file in files if file.added or file.removed or file.delta.status != "M"]
    if not files:
        return ""
    parts = []
    for delta, added, removed, is_bytes, _ in files if options.numstat else ():
        name = (
            (f"\0{delta.source}\0" * bool(delta.score) + delta.path + "\0")
            if options.nul
            else _display(repo, delta) + "\n"
        )
        parts.append(("-\t-\t" if is_bytes else f"{added}\t{removed}\t") + name)
    if options.stat or options.shortstat:
        columns = repo.ctx.env.get("COLUMNS", "")
        width = options.width or (int(columns[:6]) if columns.isascii() and columns.isdigit() else 0) or _WIDTH
        parts += [_histogram(repo, files, width) if options.stat else "", _totals(files)]
    if options.summary:
        parts += [_summary(repo, file.delta) for file in files]
    if options.wants_patch:
        parts += ["\n"] * any(parts)
        for file in files:
            halves = file.delta._replace(new=None), file.delta._replace(old=None)
            pieces = [await _compare(repo, half, options) for half in halves] if file.delta.status == "T" else [file]
            parts += [await _patch(repo, piece, options) for piece in pieces]
    return "".join(parts)
