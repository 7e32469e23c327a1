"""`pybash fmt`."""

import argparse
import os
import sys

from pybash.cli.run import read_script
from pybash.fs.disk import Disk
from pybash.fs.storage import Entry
from pybash.limits import LimitExceeded
from pybash.syntax.formatter import format
from pybash.syntax.scanner import ParseError
from pybash.text import encode


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="pybash fmt", description="Lay scripts out afresh, keeping their comments.")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("-w", "--write", action="store_true", help="change the files instead of printing them")
    mode.add_argument(
        "--check", action="store_true", help="list the files that would change, and fail if there are any"
    )
    parser.add_argument("files", nargs="*", default=["-"], metavar="FILE")
    flags, status = parser.parse_args(arguments), 0
    for path in flags.files:
        script = read_script(path)
        try:
            formatted = format(script)
        except (ParseError, LimitExceeded, RecursionError) as error:
            raise ValueError(f"{path}: {error if isinstance(error, ParseError) else 'nested too deeply'}") from None
        if flags.check and formatted != script:
            print(path)
            status = 1
        elif flags.write and path != "-":
            _replace(os.path.realpath(path), encode(formatted))
        elif not flags.check:
            sys.stdout.buffer.write(encode(formatted))
    return status


def _replace(path: str, data: bytes) -> None:
    directory, name = os.path.split(path)
    Disk(directory).write(name, Entry(name, mode=os.stat(path).st_mode), data)
