"""The Python half of JavaScript's filesystem classes, in web/src/filesystems.ts."""

import posixpath
from typing import Any

from pybash.browser import files
from pybash.browser.wire import PageFunction
from pybash.fs import FileSystem, InMemoryFs
from pybash.fs.deferred import when_loaded
from pybash.fs.mounts import MountableFs
from pybash.fs.overlay import OverlayFs
from pybash.fs.readwrite import ReadWriteFs
from pybash.fs.storage import Entry

PROJECT = "/home/user/project"  # where just-bash shows an overlay


class PageStorage:
    """`Storage` whose methods are functions of the page."""

    def __init__(self, methods: dict[str, PageFunction]) -> None:
        self._methods = methods
        self.read = methods["read"].call
        if "write" in methods and "remove" in methods:
            self.write, self.remove = self._write, methods["remove"].call

    async def list(self, path: str) -> list[Entry]:
        return [
            Entry(name, kind, size, mtime * files.MILLISECOND, mode, target)
            for name, kind, size, mtime, mode, target in await self._methods["list"].call(path)
        ]

    async def _write(self, path: str, entry: Entry, data: bytes) -> None:
        await self._methods["write"].call(path, entry._replace(mtime_ns=entry.mtime_ns // files.MILLISECOND), data)


def _disk(root: str) -> Any:
    from pybash.browser.node_disk import NodeDisk

    return NodeDisk(root)


class Volume:
    """`fs` is what the page and a shell see, and `mountable` what goes into another filesystem."""

    def __init__(self, fs: FileSystem) -> None:
        self.fs = self.mountable = fs

    async def file(self, operation: str, *args: Any) -> Any:
        self.fs.refresh(self.fs.limits)
        return await files.operate(self.fs, operation, *args)

    async def install(self, initial: list[files.Initial]) -> None:
        await files.install(self.fs, "/", initial)

    def parts(self) -> list[tuple[str, FileSystem]]:
        """Parents first."""
        return sorted((path, fs) for path, fs in self.mountable.volumes().items() if path != "system")


class Overlay(Volume):
    def __init__(self, root: str | dict[str, PageFunction], mount_point: str | None, read_only: bool) -> None:
        self.overlay = OverlayFs(_disk(root) if isinstance(root, str) else PageStorage(root), read_only)
        place = posixpath.join("/", mount_point or PROJECT)
        super().__init__(MountableFs().mount(place, self.overlay) if place.strip("/") else self.overlay)
        if mount_point is None:
            self.mountable = self.overlay

    async def changes(self) -> list[dict[str, Any]]:
        changes = await when_loaded(self.overlay, self.overlay.changes)
        return [{"path": path, "kind": kind, "isDirectory": is_dir} for path, kind, is_dir in changes]

    async def diff(self) -> str:
        return await when_loaded(self.overlay, self.overlay.diff)

    async def apply(self) -> None:
        await self.overlay.apply_async()

    def discard(self) -> None:
        self.overlay.discard()


class Mounts(Volume):
    fs: MountableFs

    def __init__(self, base: Volume | None) -> None:
        (_, root), *others = base.fs.volumes().items() if base else [("/", InMemoryFs())]
        super().__init__(MountableFs(root))
        self._places: dict[str, list[str]] = {}  # a mount point -> those of its filesystem's parts
        for path, fs in others:
            if path != "system":
                self.fs.mount(path, fs)

    async def mount(self, path: str, volume: Volume) -> None:
        parts = {posixpath.normpath(f"{path}/{inner}"): fs for inner, fs in volume.parts()}
        for place, fs in parts.items():
            await when_loaded(self.fs, lambda: self.fs.mount(place, fs))  # noqa: B023 - called at once
        self._places[path] = list(parts)

    def unmount(self, path: str) -> None:
        for place in reversed(self._places.pop(path)):
            self.fs.unmount(place)


KINDS: dict[str, Any] = {
    "memory": lambda: Volume(InMemoryFs()),
    "disk": lambda root: Volume(ReadWriteFs(_disk(root))),
    "overlay": Overlay,
    "mounts": Mounts,
}
