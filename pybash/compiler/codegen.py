"""Writing Python source for the shell, awk, sed and jq.

No text of a script may enter the source: pass it through `constant`. So a script cannot inject code, and programs
of one shape share a code object.
"""

from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

MAX_BLOCKS = 12  # Python allows 20 nested loops, `try`s and `with`s, and one statement may open several


class Source:
    """The body of a function whose parameters are the constants. End it by returning what was defined."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.constants: list[object] = []
        self.indent = " "
        self._temporaries = 0

    @property
    def depth(self) -> int:
        """How many blocks are open. Past `MAX_BLOCKS`, go on in a function of its own."""
        return len(self.indent) - 1

    def constant(self, value: object) -> str:
        """The name under which the generated code finds `value`."""
        self.constants.append(value)
        return f"k{len(self.constants)}"

    def temporary(self) -> str:
        self._temporaries += 1
        return f"t{self._temporaries}"

    def line(self, text: str) -> None:
        self.lines.append(self.indent + text)

    def block(self, header: str) -> "Source":
        """`with source.block("while True"):` indents what is written inside."""
        self.lines.append(f"{self.indent}{header}:")
        return self

    def __enter__(self) -> None:
        self.indent += " "

    def __exit__(self, *_: object) -> None:
        if self.lines[-1][-1] == ":":
            self.line("pass")
        self.indent = self.indent[:-1]

    def run(self, helpers: dict[str, Any]) -> Any:
        """Execute the body, with `helpers` as its globals, and give what it returns."""
        build: Callable[..., Any] = FunctionType(_compile("\n".join(self.lines), len(self.constants)), helpers)
        return build(*self.constants)


@lru_cache(maxsize=2048)
def _compile(body: str, constants: int) -> CodeType:
    parameters = ",".join(f"k{number}" for number in range(1, constants + 1))
    module = compile(f"def build({parameters}):\n{body}", "<generated>", "exec")
    return next(constant for constant in module.co_consts if isinstance(constant, CodeType))
