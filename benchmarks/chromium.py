"""Chromium, with the project served to it on loopback. Run `make site` first."""

import runpy
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import sync_playwright

from wasm_build.tools import ROOT

served: list[str] = []


class _Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        served.append(self.path)


@contextmanager
def new_page():
    """In a new browser, so that nothing is cached."""
    launch = runpy.run_path(str(ROOT / "playwright.config.py"))["LAUNCH"]
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=ROOT)) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(**launch) as browser,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/dist/")
        yield page
        server.shutdown()
