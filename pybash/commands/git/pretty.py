"""Showing commits: the named formats, placeholders, dates and the graph."""

import re
from time import time

from pybash.commands.git.base import fatal, plural
from pybash.commands.git.objects import Commit, Person
from pybash.commands.git.repository import Repository, short_ref
from pybash.commands.git.revisions import peel
from pybash.runtime.clock import SECOND, strftime
from pybash.text import decode

NAMED_FORMATS = ("oneline", "short", "medium", "full", "fuller")
_DATES = {
    "default": "%a %b %-d %T %Y %z",
    "short": "%F",
    **dict.fromkeys(("iso", "iso8601"), "%F %T %z"),
    **dict.fromkeys(("iso-strict", "iso8601-strict"), "%FT%T%:z"),
    **dict.fromkeys(("rfc", "rfc2822"), "%a, %-d %b %Y %T %z"),
    "unix": "%s",
    "raw": "%s %z",
}
_DATE_LETTERS = {"D": "rfc", "r": "relative", "t": "unix", "i": "iso", "I": "iso-strict", "s": "short"}
_PLACEHOLDER = re.compile(r"%(C\([^)]*\)|C(?:red|green|blue|reset)|x[0-9a-fA-F]{2}|[ac][A-Za-z]|[^ ])")


def _ago(seconds: int) -> str:
    if seconds < 0:
        return "in the future"
    count = seconds
    for unit, below, per_next in ("second", 90, 60), ("minute", 90, 60), ("hour", 36, 24):
        if count < below:
            return plural(count, unit) + " ago"
        count = (count + per_next // 2) // per_next
    for unit, below, days in ("day", 14, 1), ("week", 70, 7), ("month", 365, 30):
        if count < below:
            return plural((count + days // 2) // days, unit) + " ago"
    years, months = divmod((count * 24 + 365) // 730, 12) if count < 1825 else ((count + 183) // 365, 0)
    return plural(years, "year") + f", {plural(months, 'month')}" * bool(months) + " ago"


def show_date(person: Person, style: str = "default") -> str:
    if style == "relative":
        return _ago(int(time()) - person.seconds)
    if style not in _DATES and not style.startswith("format:"):
        raise fatal(f"unknown date format {style}")
    zone = f"GMT{'+' if person.zone[0] == '-' else '-'}{person.zone[1:3]}:{person.zone[3:]}"  # POSIX counts westwards
    return strftime(_DATES.get(style) or style.removeprefix("format:"), person.seconds * SECOND, zone)


class Formatter:
    def __init__(self, repo: Repository, format: str, date: str, abbreviate: bool, decorate: bool) -> None:
        if format not in NAMED_FORMATS and not re.search("%|^t?format:|^$", format):
            raise fatal(f"invalid --pretty format: {format}")
        self.repo, self.format, self.date, self.abbreviate, self.decorate = repo, format, date, abbreviate, decorate
        self._labels: dict[str, list[str]] | None = None

    async def _decoration(self, sha: str, form: str = " ({})") -> str:
        if self._labels is None:
            self._labels = {}
            current, head = await self.repo.follow("HEAD")
            for name, target in (await self.repo.refs()).items():
                if name != current:
                    label = name if name == "refs/stash" else "tag: " * name.startswith("refs/tags/") + short_ref(name)
                    self._labels.setdefault(await peel(self.repo, target) or "", []).insert(0, label)
            self._labels.setdefault(head or "", []).insert(
                0, "HEAD" + f" -> {short_ref(current)}" * (current != "HEAD")
            )
        return form.format(", ".join(self._labels[sha])) if sha in self._labels else ""

    async def _value(self, commit: Commit, code: str) -> str:
        names = {"H": [commit.sha], "T": [commit.tree], "P": commit.parents}
        texts = {"s": commit.subject, "b": commit.body, "B": commit.message, "n": "\n", "%": "%"}
        if code.upper() in names:
            shas = names[code.upper()]
            return " ".join(shas if code.isupper() else [await self.repo.objects.abbreviate(sha) for sha in shas])
        if code in texts or code[0] == "C":
            return texts.get(code, "")
        if code in ("d", "D"):
            return await self._decoration(commit.sha, " ({})" if code == "d" else "{}")
        if len(code) == 3:
            return decode(bytes.fromhex(code[1:]))
        person, letter = commit.author if code[0] == "a" else commit.committer, code[1:]
        if letter in ("n", "N", "e", "E"):
            return person.name if letter in "nN" else person.email
        if letter == "d" or letter in _DATE_LETTERS:
            return show_date(person, _DATE_LETTERS.get(letter, self.date))
        raise fatal(f"the placeholder %{code} is not supported")

    async def show(self, commit: Commit) -> str:
        """Without a last newline."""
        if self.format not in NAMED_FORMATS:
            parts = _PLACEHOLDER.split(re.sub("^t?format:", "", self.format))
            parts[1::2] = [await self._value(commit, code) for code in parts[1::2]]
            return "".join(parts)
        title = await self._value(commit, "h" if self.abbreviate else "H")
        title += await self._decoration(commit.sha) if self.decorate else ""
        if self.format == "oneline":
            return f"{title} {commit.subject}"
        lines = [f"commit {title}"]
        if len(commit.parents) > 1:
            lines.append("Merge: " + await self._value(commit, "p"))
        for role, person in ("Author", commit.author), ("Commit", commit.committer):
            if self.format == "fuller":
                lines += [f"{role}:     {person.address}", f"{role}Date: {show_date(person, self.date)}"]
            elif role == "Author" or self.format == "full":
                lines.append(f"{role}: {person.address}")
        if self.format == "medium":
            lines.append(f"Date:   {show_date(commit.author, self.date)}")
        text = commit.message.strip("\n").rstrip()
        if self.format == "short":
            text = text.partition("\n\n")[0]
        body = [
            "    " + (line.rstrip() if self.format == "short" else line.rstrip().expandtabs())
            for line in text.split("\n")
        ]
        return "\n".join([*lines, "", *body] if text else lines)


class Graph:
    """Draws one lane for each commit that is still to come."""

    def __init__(self) -> None:
        self.lanes: list[str] = []

    @property
    def padding(self) -> str:
        return "| " * len(self.lanes)

    def draw(self, sha: str, parents: list[str], lines: list[str]) -> list[str]:
        if sha not in self.lanes:
            self.lanes.append(sha)
        at, count = self.lanes.index(sha), len(self.lanes)
        rows = ["| " * at + "* " + "| " * (count - at - 1)]
        lanes = self.lanes[:at] + parents + self.lanes[at + 1 :]
        width = 2 * max(count, len(lanes))
        for extra in range(len(parents) - 1):
            rows.append("| " * (at + extra) + "|\\" + " \\" * (count - at - 1))
        if not parents and at < count - 1:
            rows.append("| " * at + " /" * (count - at - 1))
        while twins := [place for place, lane in enumerate(lanes) if lane in lanes[:place]]:
            place = twins[0]
            home = lanes.index(lanes.pop(place))
            rows.append("| " * (place - 1) + "|/" + " /" * (len(lanes) - place))
            for crossed in range(place - 1, home, -1):
                rows.append("| " * (crossed - 1) + "|/" + "| " * (len(lanes) - crossed))
        self.lanes = lanes
        rows += [self.padding] * (len(lines) - len(rows))
        return [row.ljust(width) + line for row, line in zip(rows, lines + [""] * len(rows), strict=False)]
