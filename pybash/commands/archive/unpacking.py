"""Making the files of an archive, for tar and unzip."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from pybash.commands.shared.paths import dir_name
from pybash.kernel.syscalls import Files

T = TypeVar("T")


async def make_room(fs: Files, path: str, make: Callable[[], Awaitable[T]]) -> T:
    """Call `make`, and again once the missing parents are there or the old file is gone."""
    try:
        return await make()
    except FileNotFoundError:
        await fs.makedirs(dir_name(path))
    except FileExistsError:
        await (fs.rmdir(path) if (await fs.stat(path, False)).is_dir else fs.unlink(path))
    return await make()


def leads_outside(target: str) -> bool:
    """Such a link is made last, so that no member can be written through it."""
    return target.startswith("/") or ".." in target.split("/")
