"""An interface in the style of Vercel's Sandbox, for code that was written against one."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import Any, Self

from pybash.bash import Bash
from pybash.result import Result
from pybash.text import as_bytes


class Sandbox:
    def __init__(self, bash: Bash) -> None:
        self._bash: Bash | None = bash

    @classmethod
    def create(cls, **options: Any) -> Self:
        """The options are those of `Bash`."""
        return cls(Bash(**options))

    @property
    def bash(self) -> Bash:
        if self._bash is None:
            raise RuntimeError("the sandbox has been stopped")
        return self._bash

    def _absolute(self, path: str) -> str:
        return posixpath.join(self.bash.cwd, path)

    def write_files(self, files: Mapping[str, str | bytes]) -> None:
        for path, content in files.items():
            self.bash.fs.write_bytes(self._absolute(path), as_bytes(content))

    def read_file(self, path: str) -> str:
        return self.bash.fs.read_text(self._absolute(path))

    def mkdir(self, path: str, recursive: bool = True) -> None:
        (self.bash.fs.makedirs if recursive else self.bash.fs.mkdir)(self._absolute(path))

    def run_command(
        self, command: str, args: Sequence[str] = (), *, cwd: str | None = None, env: Mapping[str, str] | None = None
    ) -> Result:
        """`command` is a script; `args` are appended to its first command, unparsed."""
        return self.bash.exec(command, args=args, cwd=cwd, env=env)

    def stop(self) -> None:
        if self._bash is not None:
            self._bash.cancel()
        self._bash = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
