"""Pathname expansion."""

import re

from pybash.lazy import regex
from pybash.limits import LimitExceeded
from pybash.pattern.glob import compile_glob, has_wildcard
from pybash.runtime.operators import characters
from pybash.runtime.shell import Shell
from pybash.text import encode

_ESCAPED = regex(r"\\(.)", re.DOTALL)
_EXPLICIT_DOT = regex(r"(?:(?:[?*+@]\((?:[^()]*\|)?)*|[?*]\([^()]*\))\\?\.")


async def expand_pathname(sh: Shell, pattern: str, text: str) -> list[str]:
    """The arguments that a field becomes. `text` is the field as it stands, for when nothing matches."""
    if "noglob" in sh.options or not has_wildcard(pattern, "extglob" in sh.options):
        return [text]
    paths = await matching_paths(sh, pattern)
    if not paths and "failglob" in sh.options:
        raise sh.failure(f"no match: {text}")
    return paths if paths or "nullglob" in sh.options else [text]


def _components(pattern: str) -> list[str]:
    return pattern.replace("\\/", "/").split("/")


async def matching_paths(sh: Shell, pattern: str) -> list[str]:
    extglob, ignored = "extglob" in sh.options, sh.setting("GLOBIGNORE")
    hidden = "dotglob" in sh.options or bool(ignored)
    components = _components(pattern)
    paths = [""]  # each ends in a slash, until the last component
    seen_wildcard = False
    for place, component in enumerate(components, 1):
        last = place == len(components)
        slash = "" if last else "/"
        if component == "**" and "globstar" in sh.options:
            if last or components[place] != "**":
                paths = [found for path in paths for found in await _subtree(sh, path, hidden, components[place:])]
            seen_wildcard = True
        elif has_wildcard(component, extglob):
            glob = compile_glob(characters(sh, component), extglob, "nocaseglob" in sh.options)
            explicit = _EXPLICIT_DOT.match(component)
            dots = [".", ".."] if explicit and "globskipdots" not in sh.options and not ignored else []
            paths = [
                path + name + slash
                for path in paths
                for name in await _names(sh, path, dots)
                if (hidden or explicit or name[0] != ".")
                and glob.matches(name if name.isascii() else characters(sh, name))
            ]
            seen_wildcard = True
        elif component or last or not seen_wildcard:
            name = _ESCAPED.sub(r"\1", component)
            paths = [path + name + slash for path in paths]
            if last:
                paths = [path for path in paths if await sh.fs.probe(path, follow=False)]
        if len(paths) > sh.budget.limits.words:
            raise LimitExceeded("words")
    for unwanted in re.findall(r"(?:\[:\w+:\]|\\.|\([^)]*\)|[^:])+", ignored or ""):
        globs = [compile_glob(component, extglob) for component in _components(unwanted)]
        paths = [
            path
            for path in paths
            if len(names := path.split("/")) != len(globs)
            or not all(glob.matches(name) for glob, name in zip(globs, names, strict=True))
        ]
    return sorted(paths, key=encode)


async def _names(sh: Shell, directory: str, dots: list[str]) -> list[str]:
    await sh.budget.pause()
    try:
        names = await sh.fs.listdir(directory or ".")
    except OSError:
        return []
    sh.budget.reserve(len(names) * (len(directory) + 64))
    return dots + names


async def _subtree(sh: Shell, top: str, hidden: bool, following: list[str]) -> list[str]:
    """What `**` matches. It does not go through symbolic links."""
    found = [top] if following or (top and await sh.fs.probe(top)) else []
    pending = [top]
    while pending:
        directory = pending.pop()
        for name in await _names(sh, directory, []):
            stat = await sh.fs.probe(directory + name, follow=False)
            if stat is None or (name[0] == "." and not hidden):
                continue
            if stat.is_dir:
                pending.append(f"{directory}{name}/")
            if not following:
                found.append(directory + name)
            elif stat.is_dir or (stat.is_symlink and following == [""]):
                found.append(f"{directory}{name}/")
    return found
