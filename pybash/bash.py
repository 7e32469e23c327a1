"""The facade: a sandbox with its files, in which scripts run."""

import codecs
import posixpath
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TypedDict, Unpack

from pybash.builtins import BUILTINS
from pybash.builtins.invocation import PROGRAMS
from pybash.commands.catalog import Catalog
from pybash.compiler.interpreter import Interpreter
from pybash.fs import FileSystem, InMemoryFs
from pybash.fs.layout import HOME, install_layout
from pybash.kernel.files import OpenFile, Outlet, Text
from pybash.kernel.loader import DEFAULT_PATH
from pybash.kernel.process import Process
from pybash.kernel.scheduler import Kernel, Program
from pybash.limits import Abort, LimitExceeded, Limits
from pybash.result import Chunk, Result
from pybash.runtime.subshells import live
from pybash.text import encode

Listener = Callable[[str], object]
DEFAULT_ENV = {"HOME": HOME, "LANG": "C.UTF-8", "LOGNAME": "user", "PATH": DEFAULT_PATH, "USER": "user"}
_PROGRAMS: Mapping[str, Program] = Catalog(PROGRAMS)


class ExecOptions(TypedDict, total=False):
    env: Mapping[str, str] | None
    """Variables to add to the shell's environment, or with `replace_env` to use in its place."""
    replace_env: bool
    cwd: str | None
    stdin: str | bytes | OpenFile | None
    args: Sequence[str] | None
    """Appended, unparsed, to the script's first command."""
    timeout: float | None
    on_stdout: Listener | None
    """Called with text as it is written. The result holds it too."""
    on_stderr: Listener | None


@cache
def _pristine_files() -> InMemoryFs:
    fs = InMemoryFs()
    install_layout(fs, _PROGRAMS)
    fs.real_directory(HOME)  # so that every copy knows the way there
    return fs


class Bash:
    """A sandbox. Each `exec` starts with fresh variables, functions and directory, and shares the files."""

    def __init__(
        self,
        *,
        files: Mapping[str, str | bytes] | None = None,
        env: Mapping[str, str] | None = None,
        cwd: str = HOME,
        fs: FileSystem | None = None,
        limits: Limits | None = None,
    ) -> None:
        self.fs = _pristine_files().copy() if fs is None else fs
        self.env = {**DEFAULT_ENV, **(env or {})}
        self.cwd = posixpath.join("/", cwd)
        self.limits = limits or Limits()
        self._running: set[Kernel] = set()
        if fs is not None and not fs.exists("/usr/bin/bash"):
            install_layout(fs, _PROGRAMS)
        self.fs.limits = self.limits
        if cwd != HOME:
            self.fs.makedirs(self.cwd)
        for path, content in (files or {}).items():
            self.fs.write_bytes(
                posixpath.join(self.cwd, path), encode(content) if isinstance(content, str) else content
            )

    def exec(self, script: str, **options: Unpack[ExecOptions]) -> Result:
        """Run a script to its end. Whatever it does, the outcome is a `Result`."""
        execution = _Execution(self, script, **options)
        self._running.add(execution.kernel)
        try:
            execution.kernel.run(execution.process)
        finally:
            self._running.discard(execution.kernel)
        return execution.result()

    async def exec_async(self, script: str, **options: Unpack[ExecOptions]) -> Result:
        """The same as `exec`, but the event loop gets a turn every few milliseconds."""
        execution = _Execution(self, script, **options)
        self._running.add(execution.kernel)
        try:
            await execution.kernel.run_async(execution.process)
        finally:
            self._running.discard(execution.kernel)
        return execution.result()

    def cancel(self) -> None:
        """End the scripts that are running, with status 130. It can be called from any thread."""
        for kernel in list(self._running):
            kernel.budget.cancelled = True


class _Execution:
    """One call of `exec`, ready to run."""

    def __init__(
        self,
        bash: Bash,
        script: str,
        *,
        env: Mapping[str, str] | None = None,
        replace_env: bool = False,
        cwd: str | None = None,
        stdin: str | bytes | OpenFile | None = None,
        args: Sequence[str] | None = None,
        timeout: float | None = None,
        on_stdout: Listener | None = None,
        on_stderr: Listener | None = None,
    ) -> None:
        if not isinstance(script, str):
            raise TypeError(f"the script must be a str, not {type(script).__name__}")
        limits = bash.limits if timeout is None else bash.limits._replace(timeout=timeout)
        self.kernel = kernel = Kernel(bash.fs, limits, _PROGRAMS)
        self.chunks: list[Chunk] = []
        self.listener_error: BaseException | None = None
        self.write_error = self._recorder(2, on_stderr)
        if not isinstance(stdin, OpenFile):
            stdin = Text(encode(stdin) if isinstance(stdin, str) else stdin or b"")
        fds = {
            0: stdin,
            1: Outlet(kernel.budget, self._recorder(1, on_stdout)),
            2: Outlet(kernel.budget, self.write_error),
        }
        directory = bash.cwd if cwd is None else posixpath.join(bash.cwd, cwd)
        try:
            directory = bash.fs.real_directory(directory)
        except OSError:  # an earlier script removed it, and that must not make later calls raise
            if cwd is not None:
                raise
        self.process = Process(kernel, None, fds, directory, 0o022)
        self.shell = sh = Interpreter(
            self.process, (env or {}) if replace_env else bash.env | dict(env or {}), BUILTINS
        )
        sh.extra_arguments = list(args or ())
        self.process.start(live(sh, lambda _: sh.run_source(script)))

    def _recorder(self, fd: int, listener: Listener | None) -> Callable[[bytes], None]:
        chunks = self.chunks
        if listener is None:
            return lambda data: chunks.append((fd, data))
        decoder = codecs.getincrementaldecoder("utf-8")("replace")

        def record(data: bytes) -> None:
            chunks.append((fd, data))
            try:
                listener(decoder.decode(data))
            except Exception as error:  # the caller's own mistake: `exec` raises it
                self.listener_error = error
                raise Abort("a listener failed", 130) from None

        return record

    def result(self) -> Result:
        if self.listener_error is not None:
            raise self.listener_error
        failure, status, limit = self.kernel.failure, self.process.status or 0, None
        if failure is not None:
            status, message = failure.status, str(failure)
            if isinstance(failure, LimitExceeded):
                limit, message = failure.limit, failure.describe(self.kernel.budget.limits)
            self.write_error(encode(f"pybash: {message}\n"))
        return Result(self.chunks, status, self.shell.vars.environment(), limit)
