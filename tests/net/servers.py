"""Servers on loopback, which record what they receive."""

import gzip
import threading
import time
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

BINARY = bytes(range(256)) * 300
TEXT = b"hello\n"


class Seen(NamedTuple):
    method: str
    target: str
    headers: list
    body: bytes

    def header(self, name):
        return [value for key, value in self.headers if key.lower() == name]


class Server(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.tls, self.seen, self.connections = tls, [], 0
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}"
        self.stopping, self.abandoned = threading.Event(), threading.Event()

    def finish_request(self, request, address):
        self.connections += 1
        with suppress(OSError), self.tls.wrap_socket(request, server_side=True) if self.tls else request as line:
            super().finish_request(line, address)


class Handler(BaseHTTPRequestHandler):
    """The path's first name chooses a `route_` method, which takes the query as keywords."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __getattr__(self, name):
        if name.startswith("do_"):
            return self.answer
        raise AttributeError(name)

    def log_message(self, *_):
        pass

    def read_body(self):
        if not self.headers["Transfer-Encoding"]:
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        chunks = []
        while chunk := self.rfile.read(int(self.rfile.readline() or b"0", 16) + 2)[:-2]:
            chunks.append(chunk)
        return b"".join(chunks)

    def answer(self):
        self.body = self.read_body()
        if self.headers["Access-Control-Request-Method"]:
            allowed = ("Methods", "Method"), ("Headers", "Headers")
            wanted = {
                f"Access-Control-Allow-{a}": self.headers[f"Access-Control-Request-{b}"] or "" for a, b in allowed
            }
            return self.reply(b"", 204, wanted)
        self.server.seen.append(Seen(self.command, self.path, self.headers.items(), self.body))
        parts = urlsplit(self.path)
        route = getattr(self, "route_" + parts.path.split("/")[1].partition(".")[0], None)
        route(**dict(parse_qsl(parts.query))) if route else self.reply(TEXT)

    def head(self, status, headers):
        self.send_response_only(status)
        cors = {"Access-Control-Allow-Origin": self.headers["Origin"], "Access-Control-Allow-Credentials": "true"}
        for name, value in {
            "Content-Type": "text/plain",
            **headers,
            **(cors if self.headers["Origin"] else {}),
        }.items():
            self.send_header(name, value)
        self.end_headers()

    def reply(self, body, status=200, headers=()):
        self.head(status, {"Content-Length": len(body), **dict(headers)})
        self.wfile.write(body * (self.command != "HEAD"))

    def route_echo(self):
        self.reply(self.body)

    def route_json(self):
        self.reply(b'{"b":[1,2],"a":"\xc3\xa9"}', headers={"Content-Type": "application/json"})

    def route_binary(self, times=1):
        start = int((self.headers["Range"] or "bytes=0-").removeprefix("bytes=").partition("-")[0])
        body = BINARY * int(times)
        ranged = {"Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"} if start else {}
        self.reply(body[start:], 416 if start >= len(body) else 206 if start else 200, ranged)

    def route_status(self, code):
        self.reply(b"" if code == "204" else b"sorry\n", int(code))

    def route_redirect(self, to="/text", code=302):
        self.reply(b"moved\n", int(code), {"Location": to})

    def route_loop(self):
        self.route_redirect("/loop")

    def route_gzip(self, size=1000):
        self.reply(gzip.compress(b"z" * int(size), mtime=0), headers={"Content-Encoding": "gzip"})

    def route_deflate(self):
        self.reply(zlib.compress(TEXT), headers={"Content-Encoding": "deflate"})

    def route_cutgzip(self):
        self.reply(gzip.compress(BINARY)[:-20], headers={"Content-Encoding": "gzip"})

    def route_cookie(self):
        self.reply(
            b"", 302, {"Set-Cookie": "id=7; Path=/; HttpOnly", "set-cookie": "far=1; Path=/far", "Location": "/"}
        )

    def route_private(self):
        if self.headers["Authorization"] == "Basic YW5uOnB3":
            return self.reply(TEXT)
        self.reply(b"who?\n", 401, {"WWW-Authenticate": 'Basic realm="x"'})

    def route_offer(self):
        self.reply(TEXT, headers={"Content-Disposition": 'attachment; filename="../report.txt"'})

    def route_flaky(self):
        self.reply(TEXT) if len(self.server.seen) > 1 else self.route_status("503")

    def route_hints(self):
        self.wfile.write(b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n")
        self.reply(TEXT)

    def route_short(self):
        self.head(200, {"Content-Length": 100})
        self.wfile.write(TEXT)
        self.close_connection = True

    def route_hangup(self):
        self.close_connection = True

    def route_slow(self):
        self.connection.settimeout(10)
        self.connection.recv(1)
        self.server.abandoned.set()

    def route_endless(self):
        self.head(200, {"Transfer-Encoding": "chunked", "Content-Type": "text/event-stream"})
        try:
            while not self.server.stopping.is_set():
                self.wfile.write(b"5\r\ntick\n\r\n")
                time.sleep(0.01)
        finally:
            self.server.abandoned.set()


@contextmanager
def serving(tls=None):
    with Server(tls) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()


@contextmanager
def serving_tls(ca_file, *names):
    """A new authority, whose certificate goes to `ca_file`, vouches for `names`."""
    import ssl

    import trustme

    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(*names).configure_cert(context)
    authority.cert_pem.write_to_path(ca_file)
    with serving(context) as server:
        yield server
