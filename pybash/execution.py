"""One call of `exec`."""

import codecs
import posixpath
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypedDict

from pybash.compiler.interpreter import Interpreter
from pybash.hooks import Cancel, call_hook
from pybash.kernel.files import OpenFile, Outlet, Text
from pybash.kernel.process import Process
from pybash.kernel.scheduler import Kernel
from pybash.limits import Abort, CallerError, LimitExceeded
from pybash.result import Chunk, Result
from pybash.runtime.subshells import live
from pybash.text import encode

if TYPE_CHECKING:
    from pybash.bash import Bash

Listener = Callable[[str], object]
Sink = Callable[[int, bytes], None]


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
    sink: Sink | None
    """Takes each write as a descriptor, 1 or 2, and bytes, in place of the result and the listeners."""
    terminal: bool
    """Whether commands should take the output for a terminal."""
    aside: bool
    """In a session: see its state, but leave no trace in it, and write to this call's own streams."""
    argv: Sequence[str] | None
    """`$0` and the positional parameters of a new shell."""


class Execution:
    """Ready for its `kernel` to run its `process`. After that it has a `result`."""

    def __init__(
        self,
        bash: "Bash",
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
        sink: Sink | None = None,
        terminal: bool = False,
        aside: bool = False,
        argv: Sequence[str] | None = None,
    ) -> None:
        if not isinstance(script, str):
            raise TypeError(f"the script must be a str, not {type(script).__name__}")
        limits = bash.limits if timeout is None else bash.limits._replace(timeout=timeout)
        self.hooks, self.script = bash.hooks, script
        self.metadata: dict[str, Any] = {}
        self.kernel = kernel = Kernel(bash.fs, limits, bash.programs)
        kernel.network, kernel.ssh, kernel.hooks = bash.network, bash.ssh, bash.hooks
        kernel.javascript = bash.javascript
        self.chunks: list[Chunk] = []
        self.argv, self.aside = argv, aside
        write = self._recorder(1, on_stdout) if sink is None else partial(sink, 1)
        self.write_error = self._recorder(2, on_stderr) if sink is None else partial(sink, 2)
        if not isinstance(stdin, OpenFile):
            stdin = Text(encode(stdin) if isinstance(stdin, str) else stdin or b"")
        stdout, stderr = Outlet(kernel.budget, write), Outlet(kernel.budget, self.write_error)
        stdout.is_terminal = stderr.is_terminal = terminal
        self.process = Process(kernel, None, {0: stdin, 1: stdout, 2: stderr}, bash.cwd, 0o022)
        self.shell: Interpreter | None = None
        self.process.start(self._main(bash, env or {}, replace_env, cwd, args or ()))

    async def _main(
        self, bash: "Bash", env: Mapping[str, str], replace_env: bool, cwd: str | None, args: Sequence[str]
    ) -> int:
        files, session = self.process.fs, None if replace_env else bash.session
        try:
            await files.chdir(bash.cwd)
        except OSError:  # an earlier script removed it, and that must not make later calls raise
            files.cwd = bash.cwd
        try:
            view = files if cwd is None else await files.at(posixpath.join(bash.cwd, cwd))
            script = self.script if self.hooks is None else await self._rewritten()
        except Cancel as cancel:
            raise Abort(str(cancel), cancel.status) from None
        except Exception as error:
            raise CallerError(error) from None
        if session is None:
            files.cwd = view.cwd
        variables = env if replace_env else {**bash.env, **env} if env and session is None else bash.env
        sh = self.shell = Interpreter(self.process, variables, bash.builtins)
        sh.extra_arguments = args
        if self.argv:
            sh.name, *sh.args = self.argv
            sh.source = sh.name
        if session is not None and self.aside:
            await session.lend(sh)
        elif session is not None:
            return await session.run(sh, script, env, None if cwd is None else view.cwd)
        return await live(sh, lambda _: sh.run_source(script))

    async def _rewritten(self) -> str:
        assert self.hooks is not None
        if self.hooks.before_exec and (replacement := self.hooks.before_exec(self.script)) is not None:
            self.script = replacement
        if not self.hooks.transforms:
            return self.script
        from pybash.transform import ParseError, transform_async

        try:
            script, self.metadata = await transform_async(
                self.script, self.hooks.transforms, partial(call_hook, self.process)
            )
        except ParseError as error:  # running what parses of it would get round the plugins
            raise Cancel(str(error), 2) from None
        except (RecursionError, CallerError) as error:  # too deep a tree is the script's fault, not a plugin's
            if isinstance(getattr(error, "error", error), RecursionError):
                raise LimitExceeded("nesting") from None
            raise
        return script

    def _recorder(self, fd: int, listener: Listener | None) -> Callable[[bytes], None]:
        chunks = self.chunks
        if listener is None:
            return lambda data: chunks.append((fd, data))
        decoder = codecs.getincrementaldecoder("utf-8")("replace")

        def record(data: bytes) -> None:
            chunks.append((fd, data))
            try:
                listener(decoder.decode(data))
            except Exception as error:
                raise CallerError(error) from None

        return record

    def result(self) -> Result:
        failure, status, limit = self.kernel.failure, self.process.status or 0, None
        if failure is not None:
            status, message = failure.status, str(failure)
            if isinstance(failure, LimitExceeded):
                limit, message = failure.limit, failure.describe(self.kernel.budget.limits)
            try:
                if isinstance(failure, CallerError):
                    raise failure
                self.write_error(encode(f"pybash: {message}\n"))
            except CallerError as mistake:
                raise mistake.error from None
        sh = self.shell
        result = Result(self.chunks, status, sh.final_environment or sh.vars.environment() if sh else {}, limit)
        result.metadata = self.metadata
        return result if self.hooks is None else self._observed(result)

    def _observed(self, result: Result) -> Result:
        hooks = self.hooks
        assert hooks is not None
        if hooks.on_exit and (status := hooks.on_exit(result.exit_code)) is not None:
            result.exit_code = status
        if hooks.on_error and result.exit_code:
            hooks.on_error(result)
        return (hooks.after_exec and hooks.after_exec(self.script, result)) or result
