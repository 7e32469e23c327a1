"""Redirections."""

from collections.abc import Sequence
from itertools import count

from pybash.kernel.files import OpenFile, Text
from pybash.limits import LimitExceeded
from pybash.runtime.assignment import assign_reference
from pybash.runtime.control import Failure
from pybash.runtime.shell import Code, Shell
from pybash.text import encode

Undo = list[tuple[int, OpenFile | None]]
_OPEN_MODES = {"<": "r", ">": "w", ">|": "w", ">>": "a", "<>": "+", "&>": "w", "&>>": "a"}
Redirection = tuple[int | str, str, str | Code, str]
"""A descriptor, an operator, a target that gives a string or a list of fields, and the target as written."""


class _RefusedError(Exception):
    pass


async def redirect(sh: Shell, redirections: Sequence[Redirection]) -> Undo | None:
    """Apply them all, and say how to take them back. After an error, report it, take them back and return None."""
    undo: Undo = []
    try:
        for redirection in redirections:
            await _apply(sh, redirection, undo)
    except BaseException as error:
        if isinstance(error, _RefusedError):
            sh.warn(str(error))
        restore(sh, undo)
        if not isinstance(error, _RefusedError | Failure):
            raise
        sh.status = 1
        return None
    return undo


def restore(sh: Shell, undo: Undo) -> None:
    keep, sh.keep_redirections = sh.keep_redirections, False
    for fd, file in reversed(undo):
        if not keep:
            sh.process.set_descriptor(fd, file)
        elif file is not None:
            file.close()


def _replace(sh: Shell, fd: int, file: OpenFile | None, undo: Undo) -> None:
    undo.append((fd, sh.process.fds.pop(fd, None)))
    if file is not None:
        sh.process.fds[fd] = file


def free_descriptor(sh: Shell, first: int = 63) -> int:
    """The first unused one from 63 down, where bash puts its own pipes, or else from 10 up."""
    fds = sh.process.fds
    if len(fds) >= sh.budget.limits.descriptors:
        raise LimitExceeded("descriptors")
    return next((fd for fd in range(first, 9, -1) if fd not in fds), None) or next(
        fd for fd in count(10) if fd not in fds
    )


async def _apply(sh: Shell, redirection: Redirection, undo: Undo) -> None:
    fd, operator, target, text = redirection
    if not isinstance(target, str):
        expanded = await target.call(sh)
        if not isinstance(expanded, str) and len(expanded) != 1:
            raise _RefusedError(f"{text}: ambiguous redirect")
        target = expanded if isinstance(expanded, str) else expanded[0]
        assert isinstance(target, str)
    if isinstance(fd, int) and fd >= sh.budget.limits.descriptors:
        raise _RefusedError(f"{fd}: Bad file descriptor")
    file: OpenFile | None
    moved = None
    if operator[:2] == "<<":
        sh.budget.reserve(len(target))
        file = Text(encode(target + "\n" if operator == "<<<" else target))
    elif operator[-1] != "&":
        file = await _open(sh, target, operator)
    elif target == str(fd):
        return
    elif target == "-":
        file = None
    elif (digits := target.removesuffix("-")).isascii() and digits.isdigit():
        file = sh.process.fds.get(int(digits[:12]))
        if file is None:
            raise _RefusedError(f"{text.removesuffix('-')}: Bad file descriptor")
        file.retain()
        moved = int(digits) if digits != target and int(digits) != fd else None
    elif operator == ">&" and fd == 1 and target:
        operator = "&>"
        file = await _open(sh, target, operator)
    else:
        raise _RefusedError(f"{target}: ambiguous redirect" if target else f"{text}: Bad file descriptor")
    if isinstance(fd, str):
        await _apply_named(sh, fd, file, undo)
    else:
        _replace(sh, fd, file, undo)
    if operator[0] == "&" and file is not None:
        _replace(sh, 2, file.retain(), undo)
    if moved is not None:
        sh.process.set_descriptor(moved, None)


async def _apply_named(sh: Shell, variable: str, file: OpenFile | None, undo: Undo) -> None:
    """`{variable}>file` opens a new descriptor, which outlasts the command."""
    if file is None:
        number = await sh.expand_quoted(f"${{{variable}-}}")
        if not number.isdecimal():
            raise _RefusedError(f"{variable}: ambiguous redirect")
        return _replace(sh, int(number[:12]), None, undo)
    fd = free_descriptor(sh, 10)
    _replace(sh, fd, file, undo)
    await assign_reference(sh, variable, str(fd))
    if "varredir_close" not in sh.options:
        undo.pop()


async def _open(sh: Shell, path: str, operator: str) -> OpenFile:
    if "noclobber" in sh.options and operator in (">", "&>") and (stat := await sh.fs.probe(path)) and stat.is_file:
        raise _RefusedError(f"{path}: cannot overwrite existing file")
    try:
        return await sh.fs.open(path, _OPEN_MODES[operator])
    except OSError as error:
        raise _RefusedError(f"{path}: {error.strerror}") from None
