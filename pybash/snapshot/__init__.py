"""A sandbox's state as JSON-safe data, and back. docs/snapshots.md describes the format."""

from collections.abc import Collection
from typing import Any

from pybash.fs import FileSystem
from pybash.limits import LimitExceeded, Limits
from pybash.session import State
from pybash.snapshot import files as volumes
from pybash.snapshot import shell
from pybash.snapshot.shapes import Optional, SnapshotError, check
from pybash.syntax.scanner import ParseError

FORMAT = 1
_SHAPE = {"format": int, "shell": Optional(shell.SHAPE), "files": Optional({str: volumes.SHAPE})}

__all__ = ["FORMAT", "SnapshotError", "dump", "load"]


def dump(fs: FileSystem, state: State | None, programs: Collection[str], files: bool) -> dict[str, Any]:
    held = {place: volume for place, volume in fs.volumes().items() if not volume.writes_through}
    return {
        "format": FORMAT,
        "shell": state and shell.dump(state, fs),
        "files": {place: volumes.dump(volume, programs) for place, volume in held.items()} if files else None,
    }


def load(data: Any, fs: FileSystem, programs: Collection[str], limits: Limits) -> tuple[FileSystem, State | None]:
    """A new filesystem arranged like `fs`, and the shell's state on it. Nothing that exists is changed."""
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise SnapshotError("this is not a pybash snapshot: it has no format number")
    if data["format"] != FORMAT:
        raise SnapshotError(f"the snapshot has format {data['format']}, and this version of pybash reads {FORMAT}")
    check(data, _SHAPE, "snapshot")
    fresh = fs.copy() if data["files"] is None else fs.blank()
    fresh.refresh(limits)
    try:
        if data["files"] is not None:
            held = {place: volume for place, volume in fresh.volumes().items() if not volume.writes_through}
            if held.keys() != data["files"].keys():
                raise SnapshotError(
                    f"the snapshot has files for {sorted(data['files'])}, the sandbox for {sorted(held)}"
                )
            for place, volume in held.items():
                volumes.load(data["files"][place], volume, programs)
        return fresh, data["shell"] and shell.load(data["shell"], fresh, limits)
    except LimitExceeded as error:
        raise SnapshotError(f"the snapshot is too large: {error.describe(limits)}") from None
    except (OSError, ParseError, ValueError, RecursionError) as error:
        raise (
            error if isinstance(error, SnapshotError) else SnapshotError(f"the snapshot is damaged: {error}")
        ) from None
