"""Loads `pybash serve` from 50 loopback clients. On Linux, run `python -m benchmarks.server [SECONDS]`."""

import asyncio
import json
import re
import sys
from pathlib import Path
from statistics import quantiles
from time import monotonic
from urllib.parse import urlsplit

from tests.programs import serving

CLIENTS = 50
_HEAD = "POST /{} HTTP/1.1\r\nHost: localhost\r\nAccept: application/json\r\nContent-Type: application/json\r\n"


async def post(connection, command, fields):
    reader, writer = connection
    body = json.dumps(fields)
    writer.write(f"{_HEAD.format(command)}Content-Length: {len(body)}\r\n\r\n{body}".encode())
    length = re.search(rb"content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"))[1]
    return json.loads(await reader.readexactly(int(length)))


async def load(port, seconds, busy):
    """Each request's time, and how many replies were wrong."""
    times, wrong, end = [], [], monotonic() + seconds

    async def client(number):
        connection = await asyncio.open_connection("127.0.0.1", port)
        while (start := monotonic()) < end:
            if busy and not number:
                await post(connection, "bash", {"c": "while :; do :; done"})
                continue
            reply = await post(
                connection, "sort", {"n": True, "_stdin": f"{(big := len(times) + CLIENTS)}\n{number}\n"}
            )
            wrong.append(reply.get("stdout") != f"{number}\n{big}\n")
            times.append(monotonic() - start)
        connection[1].close()

    await asyncio.gather(*map(client, range(CLIENTS)))
    return times, sum(wrong)


def main(seconds=30):
    print("| Load | Requests a second | 99th percentile, ms | Wrong | Server memory after, MB |\n|---|--:|--:|--:|--:|")
    with serving("sort", "bash", "--timeout", "2") as (link, server):
        for title, length, busy in [
            ("Warm-up", 2, False),
            ("Steady", seconds, False),
            ("Beside a busy script", 6, True),
        ]:
            times, wrong = asyncio.run(load(urlsplit(link).port, length, busy))
            memory = int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) / 1024
            slowest = quantiles(times, n=100)[-1] * 1000
            print(f"| {title} | {len(times) / length:.0f} | {slowest:.0f} | {wrong} | {memory:.1f} |")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
