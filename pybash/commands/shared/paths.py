"""Taking paths apart, and resolving them."""

import errno
from typing import Literal

from pybash.fs import os_error
from pybash.fs.base import MAX_LINKS, MAX_PATH
from pybash.kernel.syscalls import Files

MustExist = Literal["all", "parents", "none"]


def base_name(path: str) -> str:
    """The last name of a path, whatever slashes follow it."""
    return path.rstrip("/").rpartition("/")[2] or path[:1]


def dir_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[0].rstrip("/") or ("/" if path.startswith("/") else ".")


def join(directory: str, name: str) -> str:
    return directory + name if directory.endswith("/") else f"{directory}/{name}"


def relative(path: str, directory: str) -> str:
    """The way from `directory` to `path`. Both are canonical."""
    names, start = (list(filter(None, each.split("/"))) for each in (path, directory))
    shared = next(
        (n for n, (a, b) in enumerate(zip(names, start, strict=False)) if a != b), min(len(names), len(start))
    )
    return "/".join([".."] * (len(start) - shared) + names[shared:]) or "."


async def canonical(fs: Files, path: str, must_exist: MustExist, follow: bool = True) -> str:
    """An absolute path without dots or, with `follow`, symbolic links."""
    if len(path) > MAX_PATH:
        raise os_error(errno.ENAMETOOLONG, path)
    if follow and await fs.probe(path):  # all of it exists, so the filesystem knows the answer
        return await fs.realpath(path)
    rest, real, links = fs.absolute(path).split("/")[::-1], "", 0
    while rest:
        name = rest.pop()
        if name == "..":
            real = real.rpartition("/")[0]
        if name in ("", ".", ".."):
            continue
        parent, real = real, f"{real}/{name}"
        if not follow and any(rest) and rest[-1] not in ("", ".", ".."):
            continue
        try:
            stat = await fs.stat(real, not follow)
            if stat.is_symlink:
                links += 1
                if links > MAX_LINKS:
                    raise os_error(errno.ELOOP, path)
                target = await fs.readlink(real)
                rest += target.split("/")[::-1]
                real = "" if target.startswith("/") else parent
            elif rest and not stat.is_dir:
                raise os_error(errno.ENOTDIR, path)
        except OSError as error:
            if must_exist == "all" or (must_exist == "parents" and (any(rest) or error.errno != errno.ENOENT)):
                raise
    return real or "/"
