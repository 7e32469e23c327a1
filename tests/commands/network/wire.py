"""Runs the lines of lines.txt against a server, and notes the requests, the output and the status.

`python -m tests.commands.network.wire` records them in lines.json from the curl, wget and HTTPie on PATH.
"""

import json
import re
from hashlib import sha1
from pathlib import Path

from tests.net.servers import serving
from tests.recorded import run_real_bash

HERE = Path(__file__).parent
LINES = [line for line in (HERE / "lines.txt").read_text("utf-8").splitlines() if line]
# HTTPie would otherwise ask its makers' site for updates.
SETUP = r"""printf 'a=1\nb=2\n' > f.txt; printf '\0\377\r\n' > f.bin; echo '{"k": 1}' > f.json
mkdir .httpie; echo '{"disable_update_warnings": true}' > .httpie/config.json; export HTTPIE_CONFIG_DIR=$PWD/.httpie
"""


def observe(run, line):
    with serving() as server:
        outcome = run(f"U={server.url}; {SETUP}{line}", server.url)

    def steady(text):
        text = re.sub(
            r"-{24}[0-9a-f]{16}|\b[0-9a-f]{32}\b", "BOUNDARY", text.replace(f":{server.server_port}", ":PORT")
        )
        return text if len(text) < 2000 else sha1(text.encode()).hexdigest()

    requests = []
    for seen in server.seen:
        # Left out: the codecs that a build has, and asking leave before sending a body.
        headers = [f"{name}: {value}" for name, value in seen.headers if name != "Expect"]
        headers = [re.sub(r"HTTPie/.*|(?<=gzip), br, zstd|(?<=deflate), zstd", "", steady(field)) for field in headers]
        body = steady(seen.body.decode("utf-8", "backslashreplace"))
        requests.append([f"{seen.method} {steady(seen.target)}", sorted(headers), body])
    return {"requests": requests, "stdout": steady(outcome["stdout"]), "status": outcome["status"]}


if __name__ == "__main__":
    rows = [f"{json.dumps(line)}: {json.dumps(observe(lambda text, _: run_real_bash(text), line))}" for line in LINES]
    (HERE / "lines.json").write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
