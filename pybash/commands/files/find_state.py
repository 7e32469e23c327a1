"""What the parts of a find expression share."""

from collections.abc import Awaitable, Callable
from time import time_ns
from typing import Any, NamedTuple

from pybash.commands import Context
from pybash.commands.shared.batches import Batch
from pybash.commands.shared.walk import Entry, Follow


class Test(NamedTuple):
    """`run` says whether a file passes. If the test `waits`, that has to be awaited; most do not, for speed."""

    run: Callable[[Entry], Any]
    waits: bool = False


class Quit(Exception):  # noqa: N818
    """-quit was reached."""


class Search:
    follow: Follow = "never"
    min_depth = 0
    max_depth = 1 << 30
    contents_first = False
    regex_type = "emacs"
    roots_file: str | None = None
    root = ""

    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.output = Batch(ctx.stdout)
        self.now = time_ns()  # what ages count from
        self.files: dict[str, Batch] = {"/dev/stdout": self.output}
        self.finishers: list[Callable[[], Awaitable[None]]] = []
