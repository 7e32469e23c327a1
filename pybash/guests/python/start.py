"""What the `python3` executable does: set the process up, run the program, and report how it ended."""

import atexit
import builtins
import io
import linecache
import os
import site
import sys
import types
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partialmethod
from importlib.machinery import PathFinder, SourceFileLoader
from traceback import clear_frames
from typing import Any

from . import clock, files, library, programs
from .bridge import call, use_linux_numbers


def _stream(fd: int, name: str, errors: str, flushes: bool) -> io.TextIOWrapper:
    raw = files.FileIO(fd, "w" if fd else "r", closefd=False)
    raw.name, raw._seekable, raw._start = f"<{name}>", False, 0
    buffer = (io.BufferedWriter if fd else io.BufferedReader)(raw, files.BUFFER)
    stream = io.TextIOWrapper(buffer, "utf-8", errors, "\n", line_buffering=flushes)
    raw._start = None
    setattr(sys, name, stream)
    setattr(sys, f"__{name}__", stream)
    return stream


def _forget_shadowed(directories: list[str]) -> None:
    """A real interpreter would not have loaded these modules yet, and so would import the program's own."""
    names = set[str]()
    for directory in directories:
        with suppress(OSError):
            names.update(name.removesuffix(".py") for name in os.listdir(directory or "."))
    for name in names & sys.modules.keys() - {"encodings", "__main__"}:
        own, loaded = PathFinder.find_spec(name, directories), sys.modules[name].__spec__
        if own and own.origin and loaded and loaded.origin not in ("built-in", "frozen"):
            for inner in [inner for inner in sys.modules if inner.partition(".")[0] == name]:
                del sys.modules[inner]


def _run(job: dict[str, Any]) -> None:
    sys.modules["__main__"] = main = types.ModuleType("__main__")
    vars(main)["__builtins__"] = builtins
    encoding, _, errors = job["encoding"].partition(":")
    for stream in (sys.stdin, sys.stdout) if job["encoding"] else ():
        stream.reconfigure(encoding=encoding or None, errors=errors or "strict")  # type: ignore[union-attr]
    warnings._processoptions(job["warnings"])  # type: ignore[attr-defined]
    if level := job["optimize"]:
        SourceFileLoader.source_to_code = partialmethod(SourceFileLoader.source_to_code, _optimize=level)  # type: ignore[assignment,method-assign]
    _forget_shadowed(job["path"])
    if "module" in job:
        import runpy

        runpy._run_module_as_main(job["module"], job["module"] != "__main__")  # type: ignore[attr-defined]
        return
    if "file" in job:
        main.__file__ = name = job["file"]
        with open(0 if name == "<stdin>" else name, "rb", closefd=name != "<stdin>") as file:
            source = file.read()
    else:
        source, name = job["code"], "<string>"
        linecache.cache[name] = len(source), None, source.splitlines(True), name
    exec(compile(source, name, "exec", dont_inherit=True, optimize=job["optimize"]), vars(main))


def _report(error: BaseException) -> None:
    """Without the frames of this machinery."""
    frames, traceback = [], error.__traceback__
    while traceback:
        if not traceback.tb_frame.f_code.co_filename.startswith("<_pybash"):
            frames.append(traceback)
        traceback = traceback.tb_next
    for frame in reversed(frames):
        frame.tb_next, traceback = traceback, frame
    sys.excepthook(type(error), error.with_traceback(traceback), traceback)


def _status(action: Callable[[], object]) -> int:
    try:
        action()
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException as error:
        if isinstance(error, MemoryError):  # the report needs some
            clear_frames(error.__traceback__)
            vars(sys.modules["__main__"]).clear()
        _report(error)
        return 130 if isinstance(error, KeyboardInterrupt) else 1
    return 0


def _drop_variables() -> None:
    """The interpreter is never finalised, but an archive that was left open is finished only when it is dropped."""
    variables = vars(sys.modules["__main__"])
    names = [name for name, value in variables.items() if not (callable(value) or type(value) is types.ModuleType)]
    for name in sorted(reversed(names), key=lambda name: not hasattr(type(variables[name]), "__del__")):
        if name != "__builtins__":
            variables.pop(name, None)


def main() -> None:
    job = call("start")
    use_linux_numbers()
    os.environ.clear()
    os.environ.update(job["env"])
    for part in files, clock, programs, library:
        part.install()
    vars(os).update(_exit=lambda status: call("exit", status, "now"), getpid=lambda: job["pid"])
    site.setquit()
    sys.argv, sys.executable, sys.dont_write_bytecode = job["argv"], "/usr/bin/python3", True
    sys.path[:] = [*job["path"], files.LIBRARY]
    sys.path_importer_cache.pop("", None)
    _stream(0, "stdin", "surrogateescape", False)
    streams = _stream(1, "stdout", "surrogateescape", job["unbuffered"]), _stream(2, "stderr", "backslashreplace", True)
    status = _status(lambda: _run(job))
    atexit._run_exitfuncs()
    _drop_variables()
    for flush in (
        files.flush_all,
        *(stream.flush for stream in (sys.stdout, *streams) if not getattr(stream, "closed", 1)),
    ):
        if _status(flush):
            status = 120
    call("exit", status)
