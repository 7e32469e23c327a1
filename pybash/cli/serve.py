"""`pybash serve`."""

import argparse
import logging
import os
import secrets
import shlex
import socket

import uvicorn

from pybash import Bash, Limits
from pybash.cli.sandbox import add_sandbox_flags, sandbox_files, sandbox_options
from pybash.serve.app import make_app
from pybash.serve.endpoints import Endpoint, SandboxEndpoint
from pybash.serve.gate import Access, is_loopback
from pybash.serve.host import HostEndpoint


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pybash serve", description="Turn commands into HTTP endpoints.")
    add = parser.add_argument
    add("commands", nargs="*", metavar="COMMAND", help="a sandbox command; each request gets a fresh shell")
    add("--port", type=int, default=os.environ.get("PORT", "3000"), help="default: $PORT or 3000")
    add(
        "--host", default=os.environ.get("HOST", "127.0.0.1"), help="default: $HOST or 127.0.0.1; others need the token"
    )
    add("--host-command", action="append", default=[], metavar="LINE", help="a real program, outside the sandbox")
    add("--help-command", action="append", default=[], metavar="LINE", help="prints the Nth host command's flags")
    add("--allow-origin", action="append", default=[], metavar="ORIGIN", help="let pages of this origin call")
    add("--allow-host", action="append", default=[], metavar="NAME", help="accept this name in the Host header")
    add("--allow-get", action="store_true", help="also run commands on GET, with flags in the query")
    add("--max-body", type=int, default=Access().max_body, metavar="BYTES")
    add("--max-concurrency", type=int, default=Access().max_concurrency, metavar="N")
    add("--debug", action="store_true", help="log requests and refusals")
    add_sandbox_flags(parser, root=None)
    return parser


def main(arguments: list[str]) -> int:
    parser = _parser()
    flags = parser.parse_intermixed_args(arguments)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("pybash.serve").setLevel(logging.INFO if flags.debug else logging.WARNING)
    options = sandbox_options(flags, Limits())
    policy, sample = options["policy"], Bash(fs=sandbox_files(flags), **options)
    endpoints: list[Endpoint] = [
        SandboxEndpoint(name, sample, lambda: Bash(fs=sandbox_files(flags), **options)) for name in flags.commands
    ]
    for place, line in enumerate(flags.host_command):
        help_line = flags.help_command[place] if place < len(flags.help_command) else ""
        endpoints.append(HostEndpoint(shlex.split(line), shlex.split(help_line), options["limits"]))
    endpoints = [endpoint for endpoint in endpoints if not (policy and policy.command_refusal(endpoint.name))]
    if not endpoints:
        parser.error("name at least one command that the policy allows")
    token = secrets.token_urlsafe(24) if flags.host_command or not is_loopback(flags.host) else None
    hosts = [flags.host, *flags.allow_host]
    access = Access(token, hosts, flags.allow_origin, flags.allow_get, flags.max_body, flags.max_concurrency)
    app = make_app(endpoints, policy, access)
    family = socket.AF_INET6 if ":" in flags.host else socket.AF_INET
    listener = socket.create_server((flags.host, flags.port), family=family, backlog=1024)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    host = f"[{flags.host}]" if ":" in flags.host else flags.host
    print(f"Serving at http://{host}:{listener.getsockname()[1]}/{f'?token={token}' if token else ''}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", proxy_headers=False, lifespan="off")).run([listener])
    return 0
