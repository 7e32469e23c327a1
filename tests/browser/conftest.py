import json
import re
import runpy
import shutil
import subprocess
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from pytest_pyodide import server

from wasm_build.distribution import DEPENDENCIES, MICROPIP, build_distribution, pure_wheels
from wasm_build.tools import ROOT

CONFIG = runpy.run_path(str(ROOT / "playwright.config.py"))
SITE = ROOT / "dist/site"
POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"
expect.set_options(timeout=CONFIG["TIMEOUT_MS"])


class LoopbackServer(server._ThreadingTCPServer):
    """pytest-pyodide's server would listen on every interface."""

    def __init__(self, address, handler):
        super().__init__(("127.0.0.1", address[1]), handler)


server._ThreadingTCPServer = LoopbackServer


def pytest_sessionstart(session):
    """pytest-pyodide needs a distribution that has its own helpers. Our wheel is there, but not in the lock file."""
    folder = session.config.option.dist_dir
    assert folder.is_relative_to(ROOT / "build"), "run these tests as `make test` does"
    shutil.rmtree(folder, ignore_errors=True)
    build_distribution(folder, pure_wheels([*DEPENDENCIES, MICROPIP, "pytest", "pyodide-tblib"]))
    shutil.copy(max(ROOT.glob("dist/*.whl")), folder)


@pytest.fixture(scope="session")
def playwright_browsers():
    with sync_playwright() as playwright:
        yield {"chrome": playwright.chromium.launch(**CONFIG["LAUNCH"])}


class Host(ThreadingHTTPServer):
    """A static host with a folder under a sub-path, and an empty page beside its files."""

    def __init__(self, folder, policy=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.policy = folder, policy
        self.url = f"http://127.0.0.1:{self.server_port}/some/path/"
        self.pages = {"blank.html": (200, b"<!doctype html><title>Blank</title>")}  # by the start of the name
        self.served = []
        self.headers = {}


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        self.directory = str(self.server.folder)
        return super().translate_path(path.removeprefix("/some/path") if path.startswith("/some/path/") else "/none")

    def do_GET(self):
        name = Path(self.translate_path(self.path))
        self.server.served.append(name)
        for start, (status, body) in self.server.pages.items():
            if name.name.startswith(start):
                self.send_response(status)
                self.send_header("Content-Type", "text/html")
                self.end_headers()
                self.wfile.write(body)
                return
        super().do_GET()

    def end_headers(self):
        if self.server.policy:
            self.send_header("Content-Security-Policy", self.server.policy)
        for name, value in self.server.headers.items():
            self.send_header(name, value)
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder=SITE, policy=None):
    with Host(folder, policy) as host:
        threading.Thread(target=host.serve_forever, args=(0.05,), daemon=True).start()
        yield host
        host.shutdown()


@contextmanager
def visiting(browser, url, **options):
    """A page with an empty cache. No request may leave its origin, and no error may go uncaught."""
    origin = "/".join(url.split("/")[:3]) + "/"
    requests, errors = [], []
    with browser.new_context(**options) as context:
        context.set_default_timeout(CONFIG["TIMEOUT_MS"])
        context.on("request", lambda request: requests.append(request.url))
        context.on("weberror", lambda event: errors.append(event.error))
        page = context.new_page()
        page.goto(url)
        yield page
    assert [request for request in requests if not request.startswith((origin, "data:", "blob:"))] == []
    assert errors == []


@pytest.fixture
def host():
    with hosting() as host:
        yield host


@pytest.fixture
def visit(playwright_browsers):
    """`with visit(url) as page`"""
    return lambda url, **options: visiting(playwright_browsers["chrome"], url, **options)


def with_exports(url, body):
    names = re.findall(r"\w+", (SITE / "pybash.js").read_text("utf-8").rpartition("export {")[2])
    return f"const {{ {', '.join(names)} }} = await import('{url}'); {{ {body} }}"


@pytest.fixture(scope="session")
def run_module():
    """Runs the body of an async function in a page, with the package's exports in scope."""
    return lambda page, body: page.evaluate(f"async () => {{ {with_exports('./pybash.js', body)} }}")


@pytest.fixture
def node(tmp_path):
    """The same on Node, in a temporary directory, with node:fs as `host`."""

    def run(body):
        main = f"async () => {{ {with_exports((SITE / 'pybash.js').as_uri(), body)} }}"
        program = f"import * as host from 'node:fs'; console.log(JSON.stringify(await ({main})()));"
        command = [shutil.which("node"), "--input-type=module"]
        done = subprocess.run(command, input=program, cwd=tmp_path, capture_output=True, text=True, timeout=100)
        assert (done.stderr, done.returncode) == ("", 0)
        return json.loads(done.stdout)

    return run


@pytest.fixture(scope="module")
def js(playwright_browsers, run_module):
    """The same, in one page for a whole test file, under a strict content security policy."""
    with hosting(policy=POLICY) as host, visiting(playwright_browsers["chrome"], host.url + "blank.html") as page:
        yield lambda body: run_module(page, body)
