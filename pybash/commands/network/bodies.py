"""What curl, wget and http share: bodies from files, multipart forms, and names for downloads."""

import os
import re
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

from pybash.commands import Context
from pybash.kernel.files import RegularFile
from pybash.net import NetworkError, Response, Upload
from pybash.text import encode

FORM = "application/x-www-form-urlencoded"
BINARY = "application/octet-stream"
# curl's own list. The `mimetypes` module would read the host's files.
MEDIA_TYPES = {
    "gif": "image/gif",
    "jpg": "image/jpeg",
    "jpeg": "image/jpeg",
    "png": "image/png",
    "svg": "image/svg+xml",
    "txt": "text/plain",
    "htm": "text/html",
    "html": "text/html",
    "pdf": "application/pdf",
    "xml": "application/xml",
}


async def file_body(ctx: Context, path: str) -> Upload:
    """Raises `OSError`. Only a regular file has a size, and can be sent twice."""
    source = await ctx.open(path)
    file, used = source.file, False
    start = file.seek(0, os.SEEK_CUR) if isinstance(file, RegularFile) else 0
    size = max(0, source.stat().size - start) if isinstance(file, RegularFile) else None

    async def blocks() -> AsyncIterator[bytes]:
        nonlocal used
        if isinstance(file, RegularFile):
            file.seek(start, os.SEEK_SET)
        elif used:
            raise NetworkError("rewind", "the body came from a pipe, and cannot be sent again")
        used = True
        async for block in source.blocks():
            yield block

    return Upload(size, blocks)


class Part(NamedTuple):
    name: str
    content: bytes | Upload
    filename: str | None = None
    type: str | None = None

    def head(self) -> bytes:
        escapes = {ord('"'): "%22", ord("\r"): "%0D", ord("\n"): "%0A"}
        text = f'Content-Disposition: form-data; name="{self.name.translate(escapes)}"'
        if self.filename is not None:
            text += f'; filename="{self.filename.translate(escapes)}"'
        if self.type:
            text += "\r\nContent-Type: " + re.sub(r"[\r\n]", " ", self.type)
        return encode(text + "\r\n\r\n")


def multipart(parts: Sequence[Part]) -> tuple[str, Upload]:
    """The boundary and the body."""
    boundary = "-" * 24 + os.urandom(8).hex()
    line = b"--" + boundary.encode()
    pieces = [piece for part in parts for piece in (line + b"\r\n" + part.head(), part.content, b"\r\n")]
    pieces.append(line + b"--\r\n")
    sizes = [len(piece) if isinstance(piece, bytes) else piece.size for piece in pieces]

    async def blocks() -> AsyncIterator[bytes]:
        for piece in pieces:
            if isinstance(piece, bytes):
                yield piece
            else:
                async for block in piece.blocks():
                    yield block

    return boundary, Upload(None if None in sizes else sum(filter(None, sizes)), blocks)


def head_lines(response: Response) -> list[str]:
    status = f"HTTP/{response.version} {response.status} {response.reason}"
    return [status, *(f"{name}: {value}" for name, value in response.headers)]


def offered_name(response: Response) -> str | None:
    """The file name in Content-Disposition, without any directory."""
    match = re.search(r'filename=\s*(?:"([^"]*)"|([^;\s]*))', response.header("content-disposition") or "")
    return (match and re.split(r"[/\\]", match[1] or match[2] or "")[-1]) or None


async def unused_name(ctx: Context, name: str, separator: str) -> str:
    candidate, number = name, 0
    while await ctx.fs.probe(candidate, follow=False):
        number += 1
        candidate = f"{name}{separator}{number}"
        await ctx.budget.pause()
    return candidate


def seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]*)?|\.[0-9]+", text):
        raise ValueError(f"expected a number of seconds, not ‘{text}’")
    return float(text)
