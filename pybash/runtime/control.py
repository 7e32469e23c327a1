"""The exceptions that carry the shell's control flow. The status that goes with one is already in `Shell.status`."""

# ruff: noqa: N818


class Exit(Exception):
    """Ends the shell."""


class Return(Exception):
    """Ends a function or a sourced script."""


class LoopControl(Exception):
    """`break` or `continue`. Each loop that it passes takes one from `levels`."""

    def __init__(self, levels: int, breaks: bool) -> None:
        self.levels = levels
        self.breaks = breaks

    def arrive(self) -> bool:
        """Go on to an outer loop, or say whether this one ends."""
        self.levels -= 1
        if self.levels:
            raise LoopControl(self.levels, self.breaks)  # raising this one again would tie it to the frame in a cycle
        return self.breaks


class Failure(Exception):
    """An error, already reported, that abandons the rest of the script's current line, or else fails a builtin."""


class ArithmeticFailure(Failure):
    """Unlike the others, it does not end a script under `set -e`."""


class HardFailure(Failure):
    """One that abandons the line even from within a builtin."""


class ClauseFailure(Exception):
    """Ends a `for ((...))` loop whose arithmetic failed."""


class BuiltinError(Exception):
    """Fails a builtin with `NAME: message`."""

    def __init__(self, message: str, status: int = 1, show_usage: bool = False) -> None:
        super().__init__(message)
        self.status = status
        self.show_usage = show_usage
