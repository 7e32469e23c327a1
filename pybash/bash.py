"""The facade: a sandbox with its files, in which scripts run."""

import posixpath
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, Self, Unpack

from pybash.builtins import BUILTINS
from pybash.builtins.invocation import PROGRAMS, shell_programs
from pybash.commands.catalog import Catalog, declaration
from pybash.execution import ExecOptions, Execution
from pybash.fs import FileSystem, InMemoryFs
from pybash.fs.base import Provider
from pybash.fs.layout import HOME, install_layout, install_program
from pybash.hooks import Hooks
from pybash.kernel.loader import DEFAULT_PATH
from pybash.kernel.scheduler import Kernel, Program
from pybash.limits import Limits
from pybash.result import Result
from pybash.runtime.features import FEATURES, check_installed
from pybash.session import Session
from pybash.text import as_bytes

if TYPE_CHECKING:
    from pybash.commands.custom.functions import CustomCommand
    from pybash.commands.custom.tools import Tool
    from pybash.guests import JavaScript
    from pybash.net import Network
    from pybash.net.ssh import Ssh
    from pybash.policy import Policy

    Custom = Callable[..., Any] | CustomCommand | Tool

DEFAULT_ENV = {"HOME": HOME, "LANG": "C.UTF-8", "LOGNAME": "user", "PATH": DEFAULT_PATH, "USER": "user"}
_DEFAULT_LIMITS = Limits()
_STANDARD_PROGRAMS = Catalog(PROGRAMS)


@cache
def _pristine_files() -> InMemoryFs:
    fs = InMemoryFs()
    install_layout(fs, _STANDARD_PROGRAMS)
    fs.real_directory(HOME)  # so that every copy knows the way there
    fs.watch_programs()
    return fs


def _with_layout(fs: FileSystem) -> FileSystem:
    """The machine's own files go into a filesystem in memory, and beside any other."""
    if type(base := fs.volumes()["/"]) is InMemoryFs:
        if not base.exists("/dev/null"):
            install_layout(base, _STANDARD_PROGRAMS)  # never into a directory of the host, mounted at /tmp, say
        return fs
    from pybash.fs.mounts import MountableFs

    joined = fs if isinstance(fs, MountableFs) else MountableFs(fs)
    if "system" not in joined.volumes():
        joined.fall_back_on(_pristine_files().copy())
    return joined


class Bash:
    """A sandbox. Each `exec` starts with fresh variables, functions and directory, unless it is a `session`."""

    def __init__(
        self,
        *,
        files: Mapping[str, str | bytes | Provider] | None = None,
        env: Mapping[str, str] | None = None,
        cwd: str | None = None,
        fs: FileSystem | None = None,
        limits: Limits | None = None,
        network: "Network | None" = None,
        ssh: "Ssh | None" = None,
        python: bool = False,
        javascript: "bool | JavaScript" = False,
        git: bool = False,
        commands: "Iterable[Custom] | Mapping[str, Callable[..., Any]]" = (),
        context: Any = None,
        hooks: Hooks | None = None,
        policy: "Policy | None" = None,
        session: bool = False,
    ) -> None:
        self.fs = _pristine_files().copy() if fs is None else _with_layout(fs)
        self.env = {**DEFAULT_ENV, **(env or {})}
        self.cwd = posixpath.join("/", cwd) if cwd else HOME if fs is None or "system" not in self.fs.volumes() else "/"
        self.limits = limits or _DEFAULT_LIMITS
        self.network = network
        self.ssh = ssh
        self.python = python
        self.javascript = javascript
        self.git = git
        self.commands = _custom_commands(commands) if commands else []
        self.context = context
        """Custom commands see this as `ctx.context`. It can be changed at any time."""
        self.hooks = hooks
        self.policy = policy
        self.session = Session() if session else None
        self._connect()
        self.fs.refresh(self.limits)
        for name in self._extra_programs:
            install_program(self.fs, name)
        if cwd:
            self.fs.makedirs(self.cwd)
        for path, content in files.items() if files else ():
            if callable(content):
                self.fs.write_lazy(posixpath.join(self.cwd, path), content)
            else:
                self.fs.write_bytes(posixpath.join(self.cwd, path), as_bytes(content))
        self._initial_files = None if fs is None and not (files or cwd or self._extra_programs) else self.fs.copy()

    def _connect(self) -> None:
        """Make what belongs to this one object, from its settings."""
        self._running: set[Kernel] = set()
        extra: dict[str, Program] = {}
        for option, feature in FEATURES.items():
            if getattr(self, option):
                check_installed(option)
                extra |= {name: declaration(name) for name in feature.commands}
        for command in self.commands:
            extra |= {
                name: command.declaration(name, lambda: self.context) for name in (command.name, *command.aliases)
            }
        self._extra_programs = extra
        self.builtins = BUILTINS
        self.programs: Mapping[str, Program] = Catalog(PROGRAMS | extra) if extra else _STANDARD_PROGRAMS
        if self.policy or (self.hooks and (self.hooks.before_command or self.hooks.after_command)):
            from pybash.guard import Guard

            programs = PROGRAMS | extra
            guard = Guard(Catalog(programs), self.policy, self.hooks or Hooks())
            programs |= shell_programs(guard.builtins)
            self.programs, self.builtins = guard, guard.builtins

    # Running scripts.

    def exec(self, script: str, **options: Unpack[ExecOptions]) -> Result:
        """Run a script to its end. Whatever it does, the outcome is a `Result`."""
        execution = Execution(self, script, **options)
        self._running.add(execution.kernel)
        try:
            execution.kernel.run(execution.process)
        finally:
            self._running.discard(execution.kernel)
        return execution.result()

    async def exec_async(self, script: str, **options: Unpack[ExecOptions]) -> Result:
        """The same as `exec`, but the event loop gets a turn every few milliseconds."""
        execution = Execution(self, script, **options)
        self._running.add(execution.kernel)
        try:
            await execution.kernel.run_async(execution.process)
        finally:
            self._running.discard(execution.kernel)
        return execution.result()

    def exec_file(self, path: str, **options: Unpack[ExecOptions]) -> Result:
        """Run a script that is in the sandbox's files. `args` become its parameters."""
        options["args"] = [path, *(options.get("args") or ())]
        return self.exec(self._file_runner(), **options)

    def _file_runner(self) -> str:
        return "/usr/bin/bash --" if self.session is None else "builtin source --"

    def cancel(self) -> None:
        """End the scripts that are running, with status 130. It can be called from any thread."""
        for kernel in list(self._running):
            kernel.budget.cancelled = True

    # State. None of these can be used while a script is running.

    def _check_idle(self) -> None:
        if self._running:
            raise RuntimeError("a script is running in this sandbox: wait for it, or cancel it")

    def reset(self) -> None:
        """Go back to the state in which the sandbox was made. What was written to a disk stays."""
        self._check_idle()
        if self.session is not None:
            self.session.replace(None)
        self.fs.adopt(self._initial_files or _pristine_files())

    def fork(self) -> Self:
        """An independent copy, made in constant time however many files there are."""
        if self.session is not None:
            self._check_idle()
        if self.fs.writes_through:
            raise ValueError("a sandbox that writes to a disk cannot be forked: use OverlayFs in place of ReadWriteFs")
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), fs=self.fs.copy(), env=self.env.copy())
        twin._connect()
        if self.session is not None:
            state = self.session.state
            twin.session = Session(state and state.copy(twin.fs))
            self.session.replace(state and state.copy(self.fs))
        return twin

    def snapshot(self, files: bool = True) -> dict[str, Any]:
        """A session's shell and, unless left out, the files held in memory, as JSON-safe data."""
        from pybash.snapshot import dump

        if self.session is not None:
            self._check_idle()
        with self.fs.lock:
            return dump(self.fs, self.session.state if self.session else None, self.programs, files)

    def restore(self, snapshot: dict[str, Any]) -> None:
        """Take on a snapshot's state. On bad data it raises `SnapshotError` and changes nothing."""
        from pybash.snapshot import SnapshotError, load

        self._check_idle()
        fs, state = load(snapshot, self.fs, self.programs, self.limits)
        if self.session is not None:
            self.session.replace(None)
        elif state is not None:
            raise SnapshotError("the snapshot holds a session's shell: restore it into Bash(session=True)")
        self.fs.adopt(fs)
        if self.session is not None and state is not None:
            self.session.replace(state.copy(self.fs))
            state.close()

    def __getstate__(self) -> dict[str, Any]:
        """Settings, without credentials, and a snapshot. Functions are pickled by name, as usual."""
        names = ("env", "cwd", "limits", "commands", "context", "hooks", "policy", *FEATURES)
        settings = {name: getattr(self, name) for name in names}
        return {"settings": settings, "fs": self.fs.blank(), "session": bool(self.session), "snapshot": self.snapshot()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state["settings"], fs=state["fs"], session=Session() if state["session"] else None)
        self._connect()
        self.restore(state["snapshot"])
        self._initial_files = self.fs.copy()


def _custom_commands(commands: "Iterable[Custom] | Mapping[str, Callable[..., Any]]") -> "list[CustomCommand | Tool]":
    from pybash.commands.custom.functions import CustomCommand
    from pybash.commands.custom.tools import Tool

    if isinstance(commands, Mapping):
        commands = [CustomCommand(function, name) for name, function in commands.items()]
    declared = [item if isinstance(item, CustomCommand | Tool) else CustomCommand(item) for item in commands]
    for name in (name for command in declared for name in (command.name, *command.aliases)):
        if BUILTINS[name] is not None or name in PROGRAMS:
            raise ValueError(f"a custom command cannot replace the shell's own {name!r}")
        if not name or "/" in name or name in (".", "..", "<lambda>"):
            raise ValueError(f"{name!r} cannot be the name of a command")
    return declared
