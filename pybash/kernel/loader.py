"""Finding and starting programs, as execvp does."""

import errno
from collections.abc import AsyncIterator, Mapping
from stat import S_IXUSR

from pybash.fs import os_error
from pybash.fs.layout import PROGRAM_MAGIC
from pybash.fs.nodes import EXECUTE, USER
from pybash.kernel.process import Process
from pybash.kernel.syscalls import Files
from pybash.text import decode

DEFAULT_PATH = "/usr/bin:/bin"
MAX_INTERPRETERS = 4


class BadInterpreter(OSError):  # noqa: N818
    """The program on a script's #! line could not be started."""


def _paths(name: str, search_path: str) -> list[str]:
    return [f"{directory.removesuffix('/') if directory else '.'}/{name}" for directory in search_path.split(":")]


async def candidates(fs: Files, name: str, search_path: str) -> AsyncIterator[str]:
    """Each file called `name` on the search path, executable or not."""
    for path in _paths(name, search_path):
        stat = await fs.probe(path)
        if stat is not None and not stat.is_dir:
            yield path


async def find_program(fs: Files, name: str, search_path: str) -> str | None:
    """The first executable candidate, or else the first of any kind. A name with a slash is its own path."""
    if "/" in name:
        return name
    if name in fs.storage.intact_programs and search_path.startswith("/usr/bin:"):
        return "/usr/bin/" + name
    fallback = None
    for path in _paths(name, search_path):
        stat = await fs.probe(path)
        if stat is not None and not stat.is_dir:
            if (stat.uid == USER and stat.mode & S_IXUSR) or await fs.access(path, EXECUTE):
                return path
            fallback = fallback or path
    return fallback


async def resolve(process: Process, argv: list[str], env: Mapping[str, str]) -> tuple[str, list[str]]:
    """`load` the program that `argv` names, by the PATH of `env`."""
    path = await find_program(process.fs, argv[0], env.get("PATH", DEFAULT_PATH))
    if path is None:
        raise os_error(errno.ENOENT, argv[0])
    return await load(process, path, argv)


async def load(process: Process, path: str, argv: list[str], depth: int = 0) -> tuple[str, list[str]]:
    """The name of the built-in program that runs the file at `path`, and its arguments. Raises `OSError`."""
    if path[:9] == "/usr/bin/" and (name := path[9:]) in process.fs.storage.intact_programs:
        return name, argv
    head = await process.fs.executable_head(path)
    if head.startswith(PROGRAM_MAGIC) and (name := decode(head[len(PROGRAM_MAGIC) :])) in process.kernel.programs:
        return name, argv
    line = head.partition(b"\n")[0]
    if b"\0" in line:
        raise os_error(errno.ENOEXEC, path)
    interpreter, _, argument = decode(line[2:]).replace("\t", " ").strip(" ").partition(" ")
    if not line.startswith(b"#!") or not interpreter:
        return "bash", ["bash", "--", path, *argv[1:]]
    if depth == MAX_INTERPRETERS:
        raise os_error(errno.ELOOP, path)
    arguments = [interpreter, *([argument.lstrip(" ")] if argument else []), path, *argv[1:]]
    try:
        return await load(process, interpreter, arguments, depth + 1)
    except OSError as error:
        raise BadInterpreter(error.errno, error.strerror, interpreter) from None
