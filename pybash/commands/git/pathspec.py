"""The paths and patterns that limit a command."""

import posixpath
import re
from collections.abc import Iterable

from pybash.commands.git.base import Snapshot, fatal
from pybash.commands.git.repository import Repository
from pybash.pattern.glob import Glob, compile_glob, has_wildcard
from pybash.text import encode


class _Item:
    def __init__(self, repo: Repository, word: str) -> None:
        magic = re.match(r":\(([^)]*)\)|:([/!^]*):?|", word)
        assert magic
        names = set((magic[1] or "").split(",")) | {"top" if mark == "/" else "exclude" for mark in magic[2] or ""}
        if unknown := names - {"", "top", "exclude", "literal"}:
            raise fatal(f"pathspec magic '{unknown.pop()}' is not supported")
        if not word:
            raise fatal("empty string is not a valid pathspec. please use . instead if you meant to match all paths")
        top = repo.top.rstrip("/") + "/"
        full = posixpath.normpath(posixpath.join(top + ("" if "top" in names else repo.prefix), word[magic.end() :]))
        if not (full + "/").startswith(top):
            raise fatal(f"{word}: '{word}' is outside repository at '{repo.top}'")
        self.word, self.path, self.excludes = word, full[len(top) :], "exclude" in names
        self.glob: Glob | None = compile_glob(self.path) if has_wildcard(self.path) and "literal" not in names else None

    def matches(self, path: str) -> bool:
        return not self.path or (path + "/").startswith(self.path + "/") or bool(self.glob and self.glob.matches(path))


class Pathspec:
    """With no words it matches everything."""

    def __init__(self, repo: Repository, words: Iterable[str] = ()) -> None:
        items = [_Item(repo, word) for word in words]
        self.wanted = [item for item in items if not item.excludes]
        self.unwanted = [item for item in items if item.excludes]

    def __bool__(self) -> bool:
        return bool(self.wanted or self.unwanted)

    def __contains__(self, path: str) -> bool:
        wanted = not self.wanted or any(item.matches(path) for item in self.wanted)
        return wanted and not any(item.matches(path) for item in self.unwanted)

    def reaches_into(self, directory: str) -> bool:
        return directory in self or any(item.glob or item.path.startswith(directory + "/") for item in self.wanted)

    def select(self, paths: Iterable[str]) -> list[str]:
        """In git's order."""
        return sorted(filter(self.__contains__, paths) if self else paths, key=encode)

    def narrow(self, files: Snapshot) -> Snapshot:
        return {path: entry for path, entry in files.items() if path in self} if self else files

    def unmatched(self, paths: list[str]) -> list[str]:
        """The words that match none of `paths`."""
        return [item.word for item in self.wanted if not any(map(item.matches, paths))]


def relative(repo: Repository, path: str) -> str:
    """A path from the top, as seen from the working directory."""
    if not repo.prefix:
        return path
    return posixpath.relpath("/" + path, "/" + repo.prefix) + "/" * path.endswith("/")
