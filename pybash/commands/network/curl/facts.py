"""curl's --write-out."""

import json
import re
from time import monotonic
from typing import Any

from pybash.commands import Context
from pybash.commands.network.bodies import head_lines
from pybash.net import NetworkError
from pybash.net.client import Transfer
from pybash.net.messages import values
from pybash.text import encode

_DIRECTIVE = re.compile(r"%header\{([^}]*)\}|%\{([^}]*)\}|(%%|\\[nrt]|[^%\\]+|.)", re.DOTALL)
_ESCAPES = {"%%": "%", "\\n": "\n", "\\r": "\r", "\\t": "\t"}
_STAGES = ("namelookup", "connect", "appconnect", "pretransfer", "redirect", "starttransfer")


def _redirect_url(transfer: Transfer) -> str | None:
    try:
        return transfer.location and str(transfer.url.join(transfer.location))
    except NetworkError:
        return transfer.location


def measured(transfer: Transfer | None, url: str, method: str, started: float) -> dict[str, Any]:
    total = monotonic() - started
    times = transfer.times if transfer else {}
    facts: dict[str, Any] = {f"time_{stage}": times.get(stage, started) - started for stage in _STAGES}
    facts |= dict.fromkeys(("http_code", "response_code", "num_redirects", "num_headers", "remote_port"), 0)
    facts |= dict.fromkeys(("size_download", "size_upload", "size_header", "speed_download", "speed_upload"), 0)
    facts |= dict.fromkeys(("content_type", "redirect_url", "remote_ip", "scheme"))
    facts |= {"time_total": total, "url_effective": url, "method": method, "http_version": "0"}
    if transfer is None:
        return facts
    response = transfer.response
    return facts | {
        "http_code": response.status,
        "response_code": response.status,
        "http_version": response.version,
        "method": transfer.request.method,
        "scheme": transfer.url.scheme.upper(),
        "url_effective": str(transfer.url),
        "redirect_url": _redirect_url(transfer),
        "num_redirects": transfer.redirects,
        "num_headers": len(response.headers),
        "content_type": response.header("content-type"),
        "remote_ip": response.address,
        "remote_port": transfer.url.port,
        "size_header": len(encode("\r\n".join(head_lines(response)))) + 4,
        "size_download": transfer.received,
        "size_upload": transfer.sent,
        "speed_download": int(transfer.received / (total or 1)),
        "speed_upload": int(transfer.sent / (total or 1)),
    }


def _shown(name: str, value: Any) -> str:
    if name.endswith("_code"):
        return f"{value:03}"
    return f"{value:.6f}" if isinstance(value, float) else "" if value is None else str(value)


async def write_out(ctx: Context, template: str, facts: dict[str, Any], transfer: Transfer | None) -> None:
    stream, headers = ctx.stdout, transfer.response.headers if transfer else ()
    for header, name, text in (match.groups() for match in _DIRECTIVE.finditer(template)):
        if text is not None:
            await stream.print(_ESCAPES.get(text, text))
        elif header is not None:
            await stream.print([*values(headers, header), ""][0])
        elif name in facts:
            await stream.print(_shown(name, facts[name]))
        elif name in ("stdout", "stderr"):
            stream = getattr(ctx, name)
        elif name == "json":
            await stream.print(json.dumps(facts, separators=(",", ":"), sort_keys=True))
        elif name == "header_json":
            fields = {key.lower(): values(headers, key) for key, _ in headers}
            await stream.print(json.dumps(fields, separators=(",", ":")).replace('"],"', '"],\n"')[:-1] + "\n}")
        elif name != "onerror":
            await ctx.warn(f"unknown --write-out variable: '{name}'")
        elif not facts["exitcode"]:
            return
