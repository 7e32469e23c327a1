"""The IPython extension: `%%bash`, `!ls` and `x = !ls` run in one pybash session, over the notebook's own files."""

import shlex
import sys
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

from IPython.core.magic_arguments import MagicArgumentParser
from IPython.utils.text import LSString, SList

from pybash.bash import Bash
from pybash.browser.drive import DriveFs
from pybash.fs.mounts import MountableFs
from pybash.fs.readwrite import ReadWriteFs
from pybash.limits import Limits
from pybash.result import Result
from pybash.syntax.quoting import quote

_OPTIONS = MagicArgumentParser(prog="%%bash")  # type: ignore[no-untyped-call]
_OPTIONS.add_argument("--out", metavar="NAME", help="keep standard output in this Python variable")
_OPTIONS.add_argument("--err", metavar="NAME", help="keep standard error in this Python variable")
_OPTIONS.add_argument("--no-raise-error", action="store_true", help="go on after a status that is not zero")
_OPTIONS.add_argument("-s", nargs="*", metavar="ARG", help="set the positional parameters")


class NotebookShell:
    """Python's working directory is mounted under its own path, so that both languages mean the same by a path."""

    def __init__(self, ipython: Any) -> None:
        self.ipython = ipython
        self.fs = MountableFs()
        self.mounted: dict[Path, ReadWriteFs] = {}
        self.directory = Path.cwd()
        self.bash = Bash(fs=self.fs, cwd=self._mount(self.directory), session=True, limits=Limits(timeout=600))

    def _mount(self, directory: Path) -> str:
        path = "/" + "/".join(directory.parts[1:])
        if not any(directory.is_relative_to(root) for root in self.mounted):
            self.mounted[directory] = (DriveFs if sys.platform == "emscripten" else ReadWriteFs)(directory)
            self.fs.mount(path, self.mounted[directory])
        return path

    def _run(self, script: str, show_stdout: bool, show_stderr: bool) -> Result:
        if Path.cwd() != self.directory:  # after %cd or os.chdir
            self.directory = Path.cwd()
            self.bash.exec("builtin cd --", args=[self._mount(self.directory)])
        result = self.bash.exec(
            script,
            on_stdout=sys.stdout.write if show_stdout else None,
            on_stderr=sys.stderr.write if show_stderr else None,
        )
        for volume in self.mounted.values():
            if isinstance(volume, DriveFs):  # the session may hold a file open
                volume.flush()
        self.ipython.user_ns["_exit_code"] = result.exit_code
        return result

    def system(self, cmd: str) -> None:
        self._run(self.ipython.var_expand(cmd, depth=1), True, True)

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        output = self._run(self.ipython.var_expand(cmd, depth=depth + 1), False, False).output
        return SList(output.splitlines()) if split else LSString(output)

    def cell(self, line: str, script: str) -> None:
        """Run the cell in pybash. It takes --out NAME, --err NAME, --no-raise-error and -s ARG..."""
        options = _OPTIONS.parse_args(shlex.split(line))
        if options.s is not None:
            self._run(" ".join(["builtin set --", *map(quote, options.s)]), False, False)
        result = self._run(script, not options.out, not options.err)
        for name, text in ((options.out, result.stdout), (options.err, result.stderr)):
            if name:
                self.ipython.user_ns[name] = text
        if result.exit_code and not options.no_raise_error:
            raise CalledProcessError(result.exit_code, script, result.stdout, result.stderr)

    def sandbox(self, line: str) -> Bash:
        """The `Bash` behind the cells."""
        return self.bash


def load(ipython: Any) -> None:
    shell = NotebookShell(ipython)
    ipython.system, ipython.getoutput = shell.system, shell.getoutput
    for name in ("bash", "sh"):
        ipython.register_magic_function(shell.cell, "cell", name)
    ipython.register_magic_function(shell.sandbox, "line", "pybash")
