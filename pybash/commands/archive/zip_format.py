"""What zip and unzip share."""

import io
import lzma
import struct
import zlib
from collections.abc import Callable
from zipfile import BadZipFile, ZipFile

from pybash.commands import Context
from pybash.kernel.budget import OBJECT_SIZE
from pybash.pattern.glob import compile_glob

# All that `zipfile` raises for a damaged, encrypted or exotic archive.
DAMAGE = (BadZipFile, zlib.error, lzma.LZMAError, struct.error, EOFError, ValueError, RuntimeError, OverflowError)


async def load(ctx: Context, path: str) -> ZipFile:
    """The archive, which has its directory at the end and so is held whole."""
    data = await (await ctx.open(path)).read()
    ctx.hold(8 * OBJECT_SIZE * data.count(b"PK\1\2"))
    return ZipFile(io.BytesIO(data))


def any_of(patterns: list[str], ignore_case: bool = False) -> Callable[[str], bool]:
    globs = [compile_glob(pattern, ignore_case=ignore_case) for pattern in patterns]
    return lambda name: any(glob.matches(name) for glob in globs)


def saving(packed: int, size: int) -> int:
    """In percent."""
    return (200 * (size - packed) // size + 1) // 2 if size else 0
