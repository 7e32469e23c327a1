"""The state of one shell."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Container, Coroutine, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self

from pybash.kernel.budget import OBJECT_SIZE
from pybash.kernel.files import CLOSED, OpenFile
from pybash.kernel.pipes import BrokenPipe
from pybash.kernel.process import Process
from pybash.runtime.control import Exit, Failure
from pybash.runtime.options import DEFAULTS
from pybash.runtime.slots import slotted
from pybash.runtime.variables import Dynamic, Variable, Variables
from pybash.syntax.nodes import Command
from pybash.syntax.parser import Parser

if TYPE_CHECKING:
    from pybash.runtime.jobs import Job
    from pybash.runtime.redirection import Redirection

Builtin = Callable[["Shell", list[str]], int | Awaitable[int]]
Element = str | tuple[str, bool, str]  # of an array's value: a word, or `[key]=value` as (key, appends, value)


class PipelineStatus(int):
    """A status that also carries PIPESTATUS, so that simple commands need not set that."""

    stages: Sequence[int] = ()


NOTHING_RAN = PipelineStatus(0)


def disguised(status: int, shown: int) -> PipelineStatus:
    """The status `shown`, with the PIPESTATUS of `status`."""
    result = PipelineStatus(shown)
    result.stages = status.stages if isinstance(status, PipelineStatus) else (status,)
    return result


class Code(Protocol):
    """Something compiled."""

    @property
    def call(self) -> Callable[["Shell"], Coroutine[Any, Any, Any]]: ...


class SubshellCode(Code, Protocol):
    def is_harmless(self, sh: "Shell", instant: bool = False) -> bool:
        """Whether `sh` can run it in a subshell's place, and with `instant`, never wait for another process."""


Binding = tuple[str, bool, str | Code]  # `name=value command`: the name, whether it appends, and the value


class Subscript(Protocol):
    """What stands in brackets. Only the kind of the array tells how to read it."""

    text: str

    def key(self, sh: "Shell") -> Awaitable[str]: ...

    def index(self, sh: "Shell") -> Awaitable[int]: ...


class Site:
    """What the compiler knows about one command, counting only from the function, subshell or script around it."""

    __slots__ = ("bindings", "command", "final", "forked", "line", "loops", "redirections", "tested")

    def __init__(
        self,
        command: Command | None,
        line: int,
        tested: bool = False,
        loops: int = 0,
        final: bool = False,
        forked: bool = False,
    ) -> None:
        self.command = command
        self.line = line
        self.tested = tested  # its status is examined, so errexit and the ERR trap pass it over
        self.loops = loops
        self.final = final  # it is all that its process does
        self.forked = forked  # and that is a pipeline's stage or a job, so the parent runs its traps
        self.bindings: Sequence[Binding] = ()
        self.redirections: Sequence[Redirection] = ()


_NOWHERE = Site(None, 0)


class Function(NamedTuple):
    name: str
    body: Command
    code: Code
    line: int
    source: str = ""
    flags: str = ""


@slotted("vars", "plain", "writable", "builtins", "site", "args", "calls", "pid", "pwd", "process", "fs", "budget")
class Shell(ABC):
    """The mappings and tuples here are replaced rather than changed, so that a subshell can share them."""

    name = "bash"  # $0
    mode = ""  # "c" for -c, "s" for standard input, "" for a script file
    source = "bash"  # the file of the running code
    last_word = "bash"  # $_
    last_background: int | None = None  # $!
    last_substitution: Process | None = None
    unshared_args: list[str] | None = None  # `args`, while `shift` may change it in place
    parent: "Shell | None" = None
    subshell_depth = 0
    trace_depth = 0
    evaluations = 0  # how deep `eval`, `source` and traps are nested
    arithmetic_depth = 0
    tested = False  # with `loops`, what surrounds the code that `site` belongs to
    loops = 0
    can_return = False
    standing_in = False  # for a subshell
    substituted: Site | None = None  # the command whose words last ran a command substitution
    congested: OpenFile | None = None
    keep_redirections = False  # set by `exec`
    substitution_fds: tuple[int, ...] = ()
    aliases: Mapping[str, str] = {}
    local_options: Mapping[int, frozenset[str]] = {}  # what `local -` saved, by `Variables.local_level`
    disabled: frozenset[str] = frozenset()
    hashed: Mapping[str, list[Any]] = {}  # command -> [path, hits]
    hashed_path = ""
    directories: tuple[str, ...] = ()  # the stack of `pushd`, without the current one
    jobs: tuple["Job", ...] = ()
    traps: Mapping[str, str] = {}
    parent_traps: Mapping[str, str] | None = None  # a subshell still lists these, until it sets one
    locked_traps: frozenset[str] = frozenset()  # signals that were ignored when the shell started
    running_traps: frozenset[str] = frozenset()
    trapped: tuple[Site, int] | None = None  # the command and the status that the running trap interrupted
    pending_signals: tuple[int, ...] = ()
    history: tuple[str, ...] = ()
    history_read = 0  # lines of the history file
    completions: Mapping[str, tuple[tuple[str, str], ...]] = {}
    ulimits: Mapping[str, tuple[float, float]] = {}
    random_state: tuple[int, int] | None = None
    started = 0.0
    functions: Mapping[str, Function] = {}
    options = DEFAULTS
    tracing = False
    status: int = NOTHING_RAN
    original_stdin: OpenFile | None = None  # background jobs get /dev/null in its place
    extra_arguments: Sequence[str] = ()  # for the first simple command that is parsed
    final_environment: dict[str, str] | None = None
    startup_file: str | None = None  # --rcfile
    _set_defaults: Callable[[], None]
    _copy: Callable[[], Self]

    def __init__(self, process: Process, variables: Variables, builtins: Mapping[str, Builtin | None]) -> None:
        self._set_defaults()
        self.vars = variables
        self.plain = variables.plain
        self.writable: Container[str] = self.plain  # the names that can be assigned with no further ado
        self.builtins = builtins
        self.site = _NOWHERE
        self.args: list[str] = []
        self.calls: list[tuple[str, Site, str, list[str]]] = []  # a name, and its caller's command, file and arguments
        self.pid = process.pid  # $$
        self.original_stdin = process.fds.get(0)
        self.pwd = process.fs.cwd  # may lead through symbolic links
        self.attach(process)

    def attach(self, process: Process) -> None:
        self.process = process
        self.fs = process.fs
        self.budget = process.kernel.budget
        self.budget.gauges[self] = self.size

    def size(self) -> int:
        """The memory in use. What a subshell shares with its parent counts there."""
        lists: list[Iterable[str]] = [*(args for *_, args in self.calls), self.args]
        parent = self.parent
        if parent is not None:
            lists = lists[len(parent.calls) + (self.args is parent.args) :]
        if parent is None or (self.aliases, self.history, self.functions) != (
            parent.aliases,
            parent.history,
            parent.functions,
        ):
            from pybash.syntax.walk import walk

            lists += self.aliases.values(), self.history
            lists += (
                (getattr(node, "text", "") for node in walk(function.body)) for function in self.functions.values()
            )
        return self.vars.size() + sum(len(text) + OBJECT_SIZE for texts in lists for text in texts)

    def charge_syntax(self) -> None:
        """For parsers to call after each few thousand characters."""
        self.budget.reserve_for_command(200_000)

    def configure(self, parser: Parser) -> Parser:
        """Make it read as this shell's options now require."""
        parser.on_progress = self.charge_syntax
        parser.extglob = "extglob" in self.options
        parser.aliases = self.aliases if "expand_aliases" in self.options else {}
        return parser

    def take_variables(self, variables: Variables) -> None:
        self.vars, self.plain = variables, variables.plain
        self.tracing = "xtrace" in self.options
        self.writable = () if self.tracing or "allexport" in self.options else self.plain

    def fork(self) -> Self:
        """A subshell in a new process, which is not started yet."""
        self.unshared_args = None
        child = self._copy()
        child.vars = self.vars.fork()
        child.plain = child.vars.plain
        child.writable = child.plain if self.writable is self.plain else ()
        child.calls = self.calls.copy()
        child.parent = self
        child.tested = self.tested or self.site.tested
        child.loops = self.loops + self.site.loops
        child.subshell_depth = self.subshell_depth + 1
        child.random_state = child.congested = None
        child.standing_in = False
        child.substitution_fds = child.pending_signals = ()
        child.attach(self.process.fork())
        return child

    def set_option(self, name: str, on: bool) -> None:
        self.options = self.options | {name} if on else self.options - {name}
        self.take_variables(self.vars)

    # Variables, where no code has to run.

    def find(self, name: str) -> Variable | None:
        """The variable of exactly this name, with a dynamic one's current value."""
        variable = self.vars.special.get(name) or self.vars.get(name)
        if variable is not None and type(variable.value) is Dynamic:
            return Variable(variable.value.read(self), variable.flags)
        return variable

    def setting(self, name: str) -> str | None:
        """The value of a variable that the shell itself consults, such as IFS or HOME."""
        if name in self.plain:
            return f"{self.plain[name]}"
        variable = self.vars.special.get(name)
        value = variable and variable.value
        return value if isinstance(value, str) else None

    @property
    def history_size(self) -> int:
        size = self.setting("HISTSIZE") or ""
        return int(size[:9]) if size.isdecimal() else 500

    # Output. Nothing waits here: a full pipe holds the shell back before its next command.

    def write(self, text: str, fd: int = 1) -> None:
        file = self.process.fds.get(fd, CLOSED)
        if len(text) > 1 << 16:
            self.budget.reserve(len(text))
        file.put(text.encode("utf-8", "surrogateescape"))
        if file.congested:
            self.congested = file
            self.budget.drain()

    def tell(self, text: str, fd: int = 2) -> None:
        """Write a diagnostic, if anybody is listening."""
        with suppress(OSError, BrokenPipe):
            self.write(text, fd)

    def warn(self, message: str) -> None:
        self.tell(f"{self.source}: line {self.site.line}: {message}\n" if self.source else message + "\n")

    def failure(self, message: str) -> Failure:
        self.warn(message)
        self.status = 1
        return Failure()

    def fatal(self, message: str) -> Exit:
        self.warn(message)
        self.status = 127 if self.mode == "c" and not self.subshell_depth and "errexit" not in self.options else 1
        return Exit()

    # What needs the compiler.

    @abstractmethod
    async def run_source(self, text: str, line: int = 1, origin: str = "") -> bool:
        """Parse and run commands, one line at a time. False after a syntax error, whose message names `origin`."""

    @abstractmethod
    async def arithmetic(self, text: str) -> int: ...

    @abstractmethod
    def subscript(self, text: str) -> Subscript: ...

    @abstractmethod
    async def expand_quoted(self, text: str) -> str:
        """Expand `text` as the body of a here-document."""

    @abstractmethod
    async def expand_word(self, text: str) -> list[str]: ...

    @abstractmethod
    async def expand_elements(self, text: str) -> list[Element]:
        """Expand `text`, an array's value in its parentheses."""
