"""`pybash -c SCRIPT`."""

import argparse
import sys

from pybash import Bash, __version__
from pybash.cli.streams import HostInput


def main() -> int:
    parser = argparse.ArgumentParser(prog="pybash", description="Run a bash script in a sandbox.")
    parser.add_argument("-c", dest="script", required=True, help="the script to run")
    parser.add_argument("--version", action="version", version=f"pybash {__version__}")
    options = parser.parse_args()
    result = Bash().exec(options.script, stdin=HostInput())
    sys.stdout.buffer.write(result.stdout_bytes)
    sys.stdout.flush()
    sys.stderr.buffer.write(result.stderr_bytes)
    return result.exit_code
