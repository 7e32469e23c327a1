"""`pybash mcp`."""

import argparse

from pybash import Bash, Limits
from pybash.agents.mcp import make_server
from pybash.cli.sandbox import add_sandbox_flags, sandbox_files, sandbox_options


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="pybash mcp", description="Serve one persistent shell over MCP on stdio.")
    add_sandbox_flags(parser, root=None)
    flags = parser.parse_args(arguments)
    make_server(Bash(fs=sandbox_files(flags), session=True, **sandbox_options(flags, Limits()))).run("stdio")
    return 0
