"""Running a script from the command line."""

import argparse
import json
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path

from pybash import Bash, Limits, __version__
from pybash.cli.sandbox import PROJECT, add_sandbox_flags, sandbox_files, sandbox_options
from pybash.cli.streams import HostInput, print_for_people, write_to_host
from pybash.execution import ExecOptions

_EPILOG = "With no script, a terminal gets an interactive shell. Also: pybash fmt, pybash serve and pybash mcp."


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pybash", description="Run a bash script in a sandbox. The disk is not changed.", epilog=_EPILOG
    )
    parser.add_argument("-c", dest="script", help="run this text; the first argument is then $0")
    parser.add_argument("-e", "--errexit", action="store_true", help="stop at the first command that fails")
    parser.add_argument("--json", action="store_true", help="print stdout, stderr and exitCode as one object")
    parser.add_argument("--diff", action="store_true", help="then print what the script would have changed in the root")
    parser.add_argument("--version", action="version", version=f"pybash {__version__}")
    parser.add_argument("argv", nargs=argparse.REMAINDER, metavar="FILE [ARG]", help="default: standard input")
    add_sandbox_flags(parser, root=".")
    return parser


def read_script(path: str) -> str:
    """As text, so a byte order mark and Windows line ends make no difference."""
    with open(
        0 if path == "-" else Path(path), encoding="utf-8-sig", errors="surrogateescape", closefd=path != "-"
    ) as file:
        return file.read()


@contextmanager
def interruptible(bash: Bash) -> Iterator[None]:
    """Ctrl-C cancels the script."""
    previous = signal.signal(signal.SIGINT, lambda *_: bash.cancel())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def streaming() -> ExecOptions:
    return {"stdin": HostInput(), "sink": write_to_host, "terminal": sys.stdout.isatty()}


def main(arguments: list[str]) -> int:
    flags = _parser().parse_args(arguments)
    argv = flags.argv[flags.argv[:1] == ["--"] :]
    interactive = flags.script is None and not argv and sys.stdin.isatty()
    limits = Limits() if flags.json else Limits(output=1 << 62)  # streamed output is not kept
    options = sandbox_options(flags, limits._replace(timeout=inf) if interactive else limits)
    bash = Bash(fs=sandbox_files(flags), session=interactive, **options)
    report = {}
    if interactive:
        from pybash.cli.interactive import interact

        status = interact(bash)
    else:
        script = read_script(argv[0] if argv else "-") if flags.script is None else flags.script
        streams: ExecOptions = {"stdin": HostInput()} if flags.json else streaming()
        streams["argv"] = argv
        with interruptible(bash):
            result = bash.exec("set -e; " * flags.errexit + script, **streams)
        status = result.exit_code
        report = {"stdout": result.stdout, "stderr": result.stderr, "exitCode": status}
    if flags.diff:
        report["diff"] = bash.fs.volumes()[PROJECT].diff()  # type: ignore[attr-defined]
    if flags.json:
        print(json.dumps(report))
    elif flags.diff:
        print_for_people(str(report["diff"]))
    return status
