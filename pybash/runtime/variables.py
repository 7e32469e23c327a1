"""Where variables live: their scopes, and their sharing between a shell and its subshells."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NamedTuple, TypeVar

from pybash.kernel.budget import OBJECT_SIZE
from pybash.runtime.arrays import Array, Associative, Indexed

TEMPORARY = "T"  # the flag of a binding in front of a command
_AS_IT_IS = nullcontext()
ArrayType = TypeVar("ArrayType", Indexed, Associative)


class Dynamic(NamedTuple):
    """The value of a variable such as RANDOM, which the shell works out when it is read."""

    read: Callable[[Any], "str | Array | None"]
    write: Callable[[Any, str], None] | None = None


class Variable:
    """Replaced rather than changed. `flags` holds the letters of `declare`; a value of None is declared but unset."""

    __slots__ = ("flags", "value")

    def __init__(self, value: "str | Array | Dynamic | None", flags: str = "") -> None:
        self.value = value
        self.flags = flags


Entry = str | int | Variable | None
Frame = dict[str, Entry]


class Variables:
    """Only the visible binding of each name is in the tables. A frame keeps those that it hides.

    `plain` has the scalars without attributes, which generated code reads and writes directly. An `int` there
    stands for its decimal text. `special` has all the others.
    """

    __slots__ = ("_environment", "_forks", "_live", "_parent", "frames", "local_level", "plain", "special")

    def __init__(self, plain: dict[str, str | int], special: dict[str, Variable]) -> None:
        self.plain = plain
        self.special = special
        self.frames: list[Frame] = []
        self.local_level = 0  # how many frames there are up to the running function's; later ones are `x=1 command`
        self._environment: dict[str, str] | None = None
        self._parent: Variables | None = None
        self._forks = 0
        self._live = 1  # this, and the forks that are in use

    def get(self, name: str) -> Variable | None:
        return Variable(f"{self.plain[name]}") if name in self.plain else self.special.get(name)

    def put(self, name: str, variable: Variable) -> None:
        self.swap(name, variable.value if not variable.flags and type(variable.value) is str else variable)

    def swap(self, name: str, entry: Entry) -> Entry:
        """Bind `name`, or unbind it with None, and return what was there."""
        previous: Entry = self.plain.pop(name, None)
        if previous is None and (previous := self.special.pop(name, None)) is not None and "x" in previous.flags:
            self._environment = None
        if isinstance(entry, Variable):
            self.special[name] = entry
            if "x" in entry.flags:
                self._environment = None
        elif entry is not None:
            self.plain[name] = entry
        return previous

    def names(self) -> list[str]:
        return sorted([*self.plain, *self.special])

    def environment(self) -> dict[str, str]:
        if self._environment is None:
            self._environment = {}
            tables: list[dict[str, Any]] = [*self.frames, self.special]  # a local without a value hides nothing here
            for name, entry in (pair for table in tables for pair in table.items()):
                if isinstance(entry, Variable) and "x" in entry.flags and isinstance(entry.value, str):
                    self._environment[name] = entry.value
                elif not isinstance(entry, Variable) or entry.value is not None or "x" not in entry.flags:
                    self._environment.pop(name, None)
            for name in self._environment.keys() & self.plain.keys() if self.frames else ():
                del self._environment[name]
        return self._environment.copy()

    # Scopes.

    @property
    def locals(self) -> Frame:
        return self.frames[self.local_level - 1] if self.local_level else {}

    def pop_frame(self) -> None:
        plain = self.plain
        for name, hidden in self.frames.pop().items():
            if hidden is None and name in plain:
                del plain[name]
            else:
                self.swap(name, hidden)

    def at_level(self, name: str, level: int) -> AbstractContextManager[None]:
        """Work on `name` as it is seen with only the first `level` frames: 0 is the global one."""
        for frame in self.frames[level:]:
            if name in frame:
                return self._uncovered(name, frame)
        return _AS_IT_IS

    @contextmanager
    def _uncovered(self, name: str, frame: Frame) -> Iterator[None]:
        inner = self.swap(name, frame[name])
        try:
            yield
        finally:
            frame[name] = self.swap(name, inner)

    def unset(self, name: str, keep_local: bool = False) -> None:
        """The running function's own local stays local. Any other uncovers what it hid."""
        level = len(self.frames)
        while level and name not in self.frames[level - 1]:
            level -= 1
        previous = self.swap(name, None)
        temporary = isinstance(previous, Variable) and TEMPORARY in previous.flags
        if level and not temporary and (keep_local or level >= self.local_level):
            self.swap(name, Variable(None))
        elif level:
            self.swap(name, self.frames[level - 1].pop(name))

    # Sharing. A fork copies the tables, but an array only when one side writes to it while the other is alive.

    def copy(self) -> "Variables":
        """For when this side will never change again."""
        twin = Variables(self.plain.copy(), self.special.copy())
        if self.frames:
            twin.frames, twin.local_level = [frame.copy() for frame in self.frames], self.local_level
        twin._environment = self._environment
        return twin

    def fork(self) -> "Variables":
        child = self.copy()
        child._parent = self
        self._forks += 1
        self._live += 1
        return child

    def release(self) -> None:
        """Call when a subshell ends."""
        variables: Variables | None = self
        while variables is not None:
            variables._live -= 1
            variables = None if variables._live else variables._parent

    def owns(self, array: Array) -> bool:
        return array.owner is self.frames and (self._live < 2 or array.stamp == self._forks)

    def own(self, array: ArrayType) -> ArrayType:
        """`array`, or a copy of it, that nobody else can see."""
        if not self.owns(array):
            array = array.clone()
            array.owner, array.stamp = self.frames, self._forks
        return array

    def size(self) -> int:
        """The memory in use, apart from what is shared with the parent."""
        shared = set(map(id, self._parent._values())) if self._parent and self._parent._live > 1 else set()
        total = 0
        for value in self._values():
            if id(value) in shared:
                continue
            if isinstance(value, dict):
                total += sum(map(len, value.values())) + 2 * OBJECT_SIZE * len(value)
                total += sum(map(len, value)) if isinstance(value, Associative) else 0
            total += 2 * OBJECT_SIZE + (len(value) if isinstance(value, str) else 0)
        return total

    def _values(self) -> Iterator[object]:
        tables: list[dict[str, Any]] = [self.plain, self.special, *self.frames]
        return (entry.value if isinstance(entry, Variable) else entry for table in tables for entry in table.values())
