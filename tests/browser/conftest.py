import runpy
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright
from pytest_pyodide import server

from wasm_build.distribution import ROOT, build_distribution

CONFIG = runpy.run_path(str(ROOT / "playwright.config.py"))
SITE = ROOT / "dist/site"


class LoopbackServer(server._ThreadingTCPServer):
    """pytest-pyodide's server would listen on every interface."""

    def __init__(self, address, handler):
        super().__init__(("127.0.0.1", address[1]), handler)


server._ThreadingTCPServer = LoopbackServer


def pytest_sessionstart(session):
    """pytest-pyodide needs a distribution that has its own helpers as well as our wheel."""
    folder = session.config.option.dist_dir
    assert folder.is_relative_to(ROOT / "build"), "run these tests as `make test` does"
    shutil.rmtree(folder, ignore_errors=True)
    build_distribution(folder, [*map(str, SITE.glob("pyodide/pybash*.whl")), "pytest", "pyodide-tblib"])


@pytest.fixture(scope="session")
def playwright_browsers():
    with sync_playwright() as playwright:
        yield {"chrome": playwright.chromium.launch(**CONFIG["LAUNCH"])}


@pytest.fixture(scope="session")
def site_url():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=SITE)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}/"
        site.shutdown()


@pytest.fixture
def page(playwright_browsers, site_url):
    """The playground, in a browser with an empty cache. No request may leave its origin."""
    context = playwright_browsers["chrome"].new_context()
    context.set_default_timeout(CONFIG["TIMEOUT_MS"])
    requests = []
    context.on("request", lambda request: requests.append(request.url))
    page = context.new_page()
    page.goto(site_url)
    yield page
    context.close()
    assert [url for url in requests if not url.startswith((site_url, "data:", "blob:"))] == []
