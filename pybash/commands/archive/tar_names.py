"""Which names tar takes, and how it changes and shows them."""

import re
from collections.abc import Callable
from stat import S_IFREG
from typing import NamedTuple

from pybash.commands import CommandError, Context, UsageError
from pybash.commands.archive.tar_format import HARD_LINK, KINDS, SYMLINK, Member
from pybash.commands.archive.tar_options import Options
from pybash.commands.shared.paths import join
from pybash.kernel.syscalls import Files
from pybash.pattern.glob import compile_glob, escape_glob
from pybash.runtime.clock import SECOND, strftime
from pybash.runtime.modes import mode_string
from pybash.syntax.quoting import ansi_quote
from pybash.text import decode

_VCS = "CVS .cvsignore RCS SCCS .svn .git .gitignore .gitattributes .gitmodules .bzr .bzrignore .hg .hgignore .hgtags"
_TYPES = {kind: bits for bits, kind in KINDS.items()}
Matcher = Callable[[str], bool]


class Operand(NamedTuple):
    name: str
    directory: str  # from -C
    matches: Matcher  # a member, or a directory that leads to it
    excluded: tuple[Matcher, ...]  # the patterns that came before it


def _matcher(pattern: str, rules: dict[str, bool], excludes: bool, recursion: bool = True) -> Matcher:
    """Patterns to exclude have other defaults than the names of members."""
    pattern = pattern if excludes else pattern.rstrip("/") or pattern
    glob = pattern if rules.get("wildcards", excludes) else escape_glob(pattern)
    anchored, match_slash = rules.get("anchored", not excludes), rules.get("match_slash", True)
    starts, ends = ("",) if anchored else ("", "*/"), ("", "/*") if recursion else ("",)
    compiled = [
        compile_glob(glob if not match_slash else start + glob + end, ignore_case=rules.get("ignore_case", False))
        for start in starts
        for end in ends
    ]
    if match_slash:
        return lambda path: any(each.matches(path) for each in compiled)
    count = pattern.count("/") + 1

    def matches(path: str) -> bool:
        names = path.split("/")
        return any(compiled[0].matches("/".join(names[n : n + count])) for n in range(1 if anchored else len(names)))

    return matches


class Selection:
    """The operands and exclusions, whose options count from where they stand."""

    def __init__(self) -> None:
        self.operands: list[Operand] = []
        self.excluded: tuple[Matcher, ...] = ()
        self.directory = "."

    async def read(self, ctx: Context, options: Options) -> None:
        rules: dict[str, bool] = {}
        self.knows_wildcards = options.wildcards is not None

        async def lines(path: str, end: bytes) -> list[str]:
            try:
                return [decode(line) for line in await (await ctx.open(path)).read_lines(end) if line]
            except OSError as error:
                raise CommandError(f"{path}: Cannot open: {error.strerror}") from None

        def operand(name: str) -> Operand:
            now = dict(rules)
            matches = (
                (lambda path: False)
                if options.actions[0] == "create"
                else _matcher(name, now, False, options.recursion)
            )
            return Operand(name, self.directory, matches, self.excluded)

        for field, value in options.given:
            patterns: list[str] = []
            if field == "directory":
                self.directory = value if value.startswith("/") else join(self.directory, value)
            elif field == "names":
                self.operands.append(operand(value))
            elif field == "names_file":
                self.operands += map(operand, await lines(value, b"\0" if rules.get("null") else b"\n"))
            elif field in ("wildcards", "anchored", "match_slash", "ignore_case", "null"):
                rules[field] = value
            elif field in ("exclude", "exclude_files"):
                patterns = [value] if field == "exclude" else await lines(value, b"\n")
            elif field in ("exclude_vcs", "exclude_backups"):
                patterns = _VCS.split() if field == "exclude_vcs" else [".#*", "*~", "#*#"]
            self.excluded += tuple(_matcher(pattern, rules, True) for pattern in patterns)


class Transform:
    """One s/REGEX/REPLACEMENT/FLAGS."""

    def __init__(self, source: str, replacement: str, flags: str) -> None:
        from pybash.pattern import PatternError, compile_regex

        if not re.fullmatch(r"[gixrRsShH]*\d{0,9}[gixrRsShH]*", flags, re.ASCII):
            raise UsageError(f"Unknown flag in transform expression: {flags}")
        try:
            self.regex = compile_regex(source, "ere" if "x" in flags else "bre", ignore_case="i" in flags)
        except PatternError as error:
            raise UsageError(f"Invalid transform expression: {error}") from None
        self.pieces = re.findall(r"(?s)\\.|&|[^\\&]+", replacement)
        self.flags = flags
        self.first = int(re.sub(r"\D", "", flags) or 1)
        if any(piece[0] == "\\" and piece[1] in "123456789"[self.regex.groups :] for piece in self.pieces):
            raise UsageError("Invalid transform replacement: back reference out of range")

    def apply(self, name: str) -> str:
        pieces, end = [], 0
        for count, match in enumerate(self.regex.finditer(name), 1):
            if count == self.first or (count > self.first and "g" in self.flags):
                pieces.append(name[end : match.start()])
                end, case, once = match.end(), "E", ""
                for piece in self.pieces:
                    escape = "0" if piece == "&" else piece[1] if piece[0] == "\\" else ""
                    if escape and escape in "LUElu":
                        case, once = (escape, once) if escape.isupper() else (case, escape)
                        continue
                    text = (match.group(int(escape)) or "") if escape and escape in "0123456789" else escape or piece
                    text = text.lower() if case == "L" else text.upper() if case == "U" else text
                    pieces.append({"l": text[:1].lower(), "u": text[:1].upper(), "": text[:1]}[once] + text[1:])
                    once = ""
        return "".join(pieces) + name[end:]


class Names:
    def __init__(self, ctx: Context, options: Options) -> None:
        self.ctx = ctx
        self.options = options
        self.transforms: list[Transform] = []
        self._removed: set[str] = set()
        self._width = 19
        for script in options.transforms:
            defaults = ""
            while script:
                if scope := re.match(r"flags=([rRsShH]*)(?:;|$)", script):
                    defaults, script = scope[1], script[scope.end() :]
                    continue
                match = re.match(r"(?s)s(.)((?:\\.|(?!\1)[^\\])*)\1((?:\\.|(?!\1)[^\\])*)\1([^;]*);?", script)
                if not match:
                    raise UsageError("Invalid transform expression")
                self.transforms.append(Transform(match[2], match[3], defaults + match[4]))
                script = script[match.end() :]

    def transformed(self, name: str, scope: str = "r") -> str:
        """`scope` is r for a member's own name, and s or h for the target of a link."""
        for transform in self.transforms:
            if transform.flags.rfind(scope.upper()) <= transform.flags.rfind(scope):
                name = transform.apply(name)
        return name

    async def safe(self, name: str) -> str:
        """Without what would lead out of the directory."""
        if self.options.absolute or not (name.startswith("/") or ".." in name):
            return name
        unsafe = re.match(r"(?s)(?:(?:.*/)?\.\.(?:/|$))?/*", name)
        prefix = unsafe[0] if unsafe else ""
        if prefix and prefix not in self._removed:
            self._removed.add(prefix)
            await self.ctx.warn(f"Removing leading `{prefix}' from member names")
        return name[len(prefix) :] or "."

    def line(self, member: Member, name: str, detailed: bool) -> str:
        if not detailed:
            return _escaped(name) + "\n"
        options, link = self.options, ""
        user, group = ("", "") if options.numeric else (member.user, member.group)
        owner, size = f"{user or member.uid}/{group or member.gid}", str(member.size)
        self._width = max(self._width, len(owner) + len(size) + 1)
        mode = mode_string(_TYPES.get(member.kind, S_IFREG) | member.mode)
        if member.kind in (HARD_LINK, SYMLINK):
            link = (" -> " if member.kind == SYMLINK else " link to ") + _escaped(member.target)
            mode = mode if member.kind == SYMLINK else "h" + mode[1:]
        layout = "%F %R" if not options.full_time else "%F %T.%-9N" if member.mtime_ns % SECOND else "%F %T"
        time = strftime(layout, member.mtime_ns, None if options.utc else self.ctx.env.get("TZ"))
        return f"{mode} {owner}{size.rjust(self._width - len(owner))} {time} {_escaped(name)}{link}\n"


def _escaped(name: str) -> str:
    return name if name.isprintable() and "\\" not in name else ansi_quote(name)[2:-1].replace("\\'", "'")


async def enter(fs: Files, directory: str) -> Files:
    """The view from the directory of -C."""
    try:
        return fs if directory == "." else await fs.at(directory)
    except OSError as error:
        raise CommandError(f"{directory.removeprefix('./')}: Cannot open: {error.strerror}") from None
