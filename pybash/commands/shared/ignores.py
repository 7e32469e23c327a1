"""The rules of ignore files, which git and rg share. Only rg has {a,b}."""

import re
from typing import NamedTuple

from pybash.commands import CommandError
from pybash.lazy import script_cache
from pybash.pattern import PatternError, Regex, compile_regex
from pybash.pattern.glob import Glob, compile_glob

_BRACES = re.compile(r"(?<!\\)\{([^{}]*)\}")
_MAX_ALTERNATIVES = 1000


class Rule(NamedTuple):
    """One line of an ignore file, or one -g."""

    name: Glob | None  # for a rule that looks at the last name alone
    path: Regex | None
    negated: bool
    directories_only: bool


def _alternatives(glob: str) -> list[str]:
    done, todo = [], [glob]
    while todo:
        if braces := _BRACES.search(glob := todo.pop()):
            todo += [glob[: braces.start()] + word + glob[braces.end() :] for word in braces[1].split(",")]
        else:
            done.append(glob)
        if len(done) + len(todo) > _MAX_ALTERNATIVES:
            raise CommandError(f"error parsing glob '{glob}': too many alternatives")
    return done


def _path_regex(glob: str, fold: bool) -> Regex | None:
    """pathspec translates the glob. Its regex runs on our engine, because a glob can make `re` take for ever."""
    from pathspec import GitIgnoreSpec

    try:
        (pattern,) = GitIgnoreSpec.from_lines(["/" + glob.removeprefix("/")], backend="simple").patterns
        # Without the part that also matches what is below a directory: the walk does not go there.
        source = re.sub(r"\(\?:\(\?P<ps_d>/\)\|\$\)$", "$", pattern.regex.pattern)  # type: ignore[union-attr]
        return compile_regex(source, "pcre", ignore_case=fold, dot_all=True)
    except (ValueError, AttributeError, re.error, PatternError):
        return None


@script_cache(maxsize=1024)
def parse_rule(line: str, fold: bool = False, braces: bool = True) -> list[Rule]:
    line = line if line.endswith("\\ ") else line.rstrip()
    if not line or line[0] == "#":
        return []
    rules = []
    for glob in _alternatives(line.removeprefix("!")) if braces else [line.removeprefix("!")]:
        bare = glob.removesuffix("/")
        name = bare.removeprefix("**/")
        if "/" in name:
            rules.append(Rule(None, _path_regex(bare, fold), line[0] == "!", bare != glob))
        else:
            rules.append(Rule(compile_glob(name, False, fold), None, line[0] == "!", bare != glob))
    return rules


def verdict(rules: list[Rule], path: str, last_name: str, is_directory: bool) -> bool | None:
    """Whether the last rule that matches is a plain one, or None if none does."""
    for name, regex, negated, directories_only in reversed(rules):
        if (is_directory or not directories_only) and (name.matches(last_name) if name else regex and regex.test(path)):
            return not negated
    return None
