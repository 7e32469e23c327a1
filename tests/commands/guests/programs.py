"""Programs for each guest, which run on CPython and in the browser build alike."""

import threading
from contextlib import contextmanager
from pathlib import Path
from socketserver import BaseRequestHandler, TCPServer

from tests import recorded


def _both(python, node):
    return {"python": f"python3 -c '{python}'", "node": f"node -e '{node}'"}


RECORDED = {
    f"{path.stem}: {name}": (script, recorded.expected(path)[name])
    for path in sorted(Path(__file__).parent.glob("*.sh"))
    for name, script in recorded.cases(path).items()
}
BUSY_LOOP = _both("while True: pass", "for (;;);")
SLEEP = _both("import time; time.sleep(100)", "setTimeout(() => {}, 1e5)")
ALLOCATION = _both(
    "a = []\nwhile True: a.append(str(len(a)) * 50)", "globalThis.a = []; for (;;) a.push({n: a.length})"
)
FILE_SIZES = _both(
    'import os; print(os.path.getsize("d/a"), next(os.scandir("e")).stat().st_size)',
    'console.log(fs.statSync("d/a").size, fs.readFileSync("e/a").length)',
)
HOST_FILE = _both(
    'import os; print(os.getenv("HOST_ONLY")); open(os.environ["F"])',
    'console.log(process.env.HOST_ONLY ?? "None"); fs.readFileSync(process.env.F)',
)
FETCH = _both(
    'import os, urllib.request as r; print(r.urlopen(os.environ["URL"]).read().decode())',
    "console.log(await (await fetch(process.env.URL)).text())",
)
CONNECTION = _both(
    'import os, socket; s = socket.socket(); s.connect(("127.0.0.1", int(os.environ["PORT"]))); s.send(b"GET /\\n\\n")',
    "await fetch(`http://127.0.0.1:${process.env.PORT}/`)",
)
TOOLS = (
    "js-exec -c 'console.log(await tools.math.double(21)); try { tools.other() } catch (e) { console.log(e.message) }'"
)


@contextmanager
def listening():
    """The port of a loopback server, and a list of who has connected to it."""
    visits = []

    class Handler(BaseRequestHandler):
        def handle(self):
            visits.append(self.client_address)

    with TCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield str(server.server_address[1]), visits
        finally:
            server.shutdown()
