"""Paths, symbolic links and permissions: the rules that every filesystem shares."""

import errno
import posixpath
from collections.abc import Awaitable, Callable
from stat import S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK, S_IFREG
from time import time_ns

from pybash.fs.deferred import Fetch
from pybash.fs.errors import os_error
from pybash.fs.nodes import EXECUTE, READ, TYPE, USER, WRITE, Node, Stat
from pybash.fs.volume import Volume
from pybash.text import as_bytes, decode, encode

MAX_LINKS = 40
MAX_NAME = 255
MAX_PATH = 4095
DEVICE_BITS = 40  # inode numbers that differ above these are on different mounts


Provider = Callable[[], str | bytes | Awaitable[str | bytes]]


class FileSystem(Volume):
    """A tree of files. Paths start at its root, and failures are the usual `OSError` subclasses."""

    def volumes(self) -> dict[str, "FileSystem"]:
        """The filesystems that this one is made of, by where they are mounted."""
        return {"/": self}

    # Resolving paths.

    def locate(self, path: str, follow: bool = True, links: int = MAX_LINKS) -> tuple[Node, str, str, Node | None]:
        """The directory that holds `path`, its real path ("" for the root), the last name, and the node if any."""
        parent, _, name = path.rpartition("/")
        if not name:
            if not parent.strip("/"):
                root = self.node(self.root)
                return root, "", ".", root
            found = self.locate(parent.rstrip("/"), True, links)
            if found[3] is not None and found[3].mode & TYPE != S_IFDIR:
                raise os_error(errno.ENOTDIR, path)
            return found
        ino, real = self._directories.get(parent) or self._enter(parent, path, links)
        directory = self.node(ino)
        if name == ".":
            return directory, real, name, directory
        if name == "..":
            return directory, real, name, self.find(real.rpartition("/")[0] + "/.")
        node = self.child(directory, name)
        if node is None:
            if len(path) > MAX_PATH or (len(name) > MAX_NAME // 4 and len(encode(name)) > MAX_NAME):
                raise os_error(errno.ENAMETOOLONG, path)
            if "\0" in name:
                raise os_error(errno.EINVAL, path)
            if real == "/dev/fd" and name.isascii() and name.isdigit():
                node = Node(0, S_IFCHR | 0o666, 0, name)  # a process knows what stands behind it
        elif follow and node.mode & TYPE == S_IFLNK:
            if not links:
                raise os_error(errno.ELOOP, path)
            return self.locate(posixpath.join(real + "/", node.content), True, links - 1)
        return directory, real, name, node

    def _enter(self, parent: str, path: str, links: int) -> tuple[int, str]:
        """Walk to the directory `parent`, which has to be searchable all the way, and remember it."""
        if len(parent) > MAX_PATH:
            raise os_error(errno.ENAMETOOLONG, path)
        known = self._directories
        if len(known) > 50_000:
            known.clear()
        if "" not in known:
            if not self.node(self.root).allows(EXECUTE):
                raise os_error(errno.EACCES, path)
            known[""] = self.root, ""
        start, names = parent, []
        while start not in known:
            start, _, name = start.rpartition("/")
            names.append(name)
        place = known[start]
        for name in filter(None, reversed(names)):
            _, real, name, node = self.locate(f"{place[1]}/{name}", True, links)
            if node is None:
                raise os_error(errno.ENOENT, path)
            if node.mode & TYPE != S_IFDIR:
                raise os_error(errno.ENOTDIR, path)
            if not node.allows(EXECUTE):
                raise os_error(errno.EACCES, path)
            real = posixpath.normpath(f"{real}/{name}").rstrip("/") if name in (".", "..") else f"{real}/{name}"
            place = known[real] = node.ino, real
        known[parent] = place
        return place

    def find(self, path: str, follow: bool = True, access: int = 0) -> Node:
        node = self.locate(path, follow)[3]
        if node is None:
            raise os_error(errno.ENOENT, path)
        if access and not node.allows(access):
            raise os_error(errno.EACCES, path)
        return node

    def _vacancy(self, path: str) -> tuple[Node, str]:
        directory, _, name, node = self.locate(path.rstrip("/") or "/", False)
        if node is not None:
            raise os_error(errno.EEXIST, path)
        self._check_changeable(directory, path)
        return directory, name

    def _check_changeable(self, node: Node, path: str) -> None:
        self.check_writable(node.ino)
        if not node.allows(WRITE):
            raise os_error(errno.EACCES, path)

    def _entry(self, path: str) -> tuple[Node, str, Node]:
        """A name that is about to be removed."""
        directory, _, name, node = self.locate(path.rstrip("/") or "/", False)
        if node is None:
            raise os_error(errno.ENOENT, path)
        if name in (".", ".."):
            raise os_error(errno.EINVAL if path.strip("/") else errno.EBUSY, path)
        if path[-1] == "/" and node.mode & TYPE != S_IFDIR:
            raise os_error(errno.ENOTDIR, path)
        self._check_changeable(directory, path)
        if not node.ino:
            raise os_error(errno.EACCES, path)
        if node.mode & TYPE != S_IFREG:
            self._directories.clear()
        return directory, name, node

    def _listing(self, path: str) -> dict[str, int]:
        directory = self.find(path)
        if directory.mode & TYPE != S_IFDIR:
            raise os_error(errno.ENOTDIR, path)
        if not directory.allows(READ):
            raise os_error(errno.EACCES, path)
        return self.children(directory)

    # Reading.

    def stat(self, path: str, follow: bool = True) -> Stat:
        return self.describe(self.find(path, follow))

    def exists(self, path: str) -> bool:
        try:
            return self.locate(path)[3] is not None
        except OSError:
            return False

    def listdir(self, path: str) -> list[str]:
        return sorted(self._listing(path))

    def scandir(self, path: str) -> list[tuple[str, Stat]]:
        """Each name in a directory, sorted, with its `stat(follow=False)`."""
        listing = self._listing(path)
        if listing:
            self.find(path, access=EXECUTE)
        return [(name, self.describe(self.node(listing[name]))) for name in sorted(listing)]

    def readlink(self, path: str) -> str:
        node = self.find(path, False)
        if node.mode & TYPE != S_IFLNK:
            raise os_error(errno.EINVAL, path)
        return str(node.content)

    def realpath(self, path: str) -> str:
        """The path without links or dots. All but its last name must exist."""
        _, real, name, _ = self.locate(path)
        return posixpath.normpath(f"{real}/{name}")

    def real_directory(self, path: str) -> str:
        """`realpath` of a directory that the user may enter."""
        return (self._directories.get(path) or self._enter(path, path, MAX_LINKS))[1] or "/"

    def read_bytes(self, path: str) -> bytes:
        with self.lock:
            node = self.open_node(path, READ)
            if node.mode & TYPE == S_IFDIR:
                raise os_error(errno.EISDIR, path)
            return self.contents(node.ino) if node.mode & TYPE == S_IFREG else b""

    def read_text(self, path: str) -> str:
        return decode(self.read_bytes(path))

    # Writing.

    def open_node(self, path: str, access: int, create: int | None = None, exclusive: bool = False) -> Node:
        """The checks of open(2). `create` is the mode for a file that is missing."""
        directory, _, name, node = self.locate(path, not exclusive)
        if node is None:
            if create is None:
                raise os_error(errno.ENOENT, path)
            if path[-1] == "/":
                raise os_error(errno.EISDIR, path)
            self._check_changeable(directory, path)
            return self.create(directory, name, S_IFREG | create)
        if exclusive:
            raise os_error(errno.EEXIST, path)
        if access & WRITE and node.mode & TYPE == S_IFDIR:
            raise os_error(errno.EISDIR, path)
        if access & WRITE and node.mode & TYPE == S_IFREG:
            self.check_writable(node.ino)
        if not node.allows(access):
            raise os_error(errno.EACCES, path)
        return node

    def write_bytes(self, path: str, data: bytes, append: bool = False) -> None:
        """Write a file, making the directories that lead to it."""
        with self.lock:
            node = self._writable_file(path)
            if not append:
                self.resize(node.ino, 0)
            self.write_at(node.ino, None, data)

    def _writable_file(self, path: str) -> Node:
        try:
            node = self.open_node(path, WRITE, 0o644)
        except FileNotFoundError:
            self.makedirs(posixpath.dirname(path))
            node = self.open_node(path, WRITE, 0o644)
        if node.mode & TYPE != S_IFREG:
            raise os_error(errno.EINVAL, path)
        return node

    def write_lazy(self, path: str, provider: Provider) -> None:
        """Make a file whose content is what `provider()`, sync or async, gives when the file is first read."""
        with self.lock:
            self.defer(self._writable_file(path).ino, Fetch(provider, convert=as_bytes))

    def write_text(self, path: str, text: str, append: bool = False) -> None:
        self.write_bytes(path, encode(text), append)

    def truncate(self, path: str, size: int) -> None:
        node = self.open_node(path, WRITE)
        if node.mode & TYPE != S_IFREG or size < 0:
            raise os_error(errno.EINVAL, path)
        self.resize(node.ino, size)

    def mkdir(self, path: str, mode: int = 0o755) -> None:
        self.create(*self._vacancy(path), S_IFDIR | mode)

    def makedirs(self, path: str, mode: int = 0o755) -> None:
        """Make whichever of `path` and its parents are missing."""
        missing = []
        while not self.exists(path):
            missing.append(path)
            path = posixpath.dirname(path)
        for path in reversed(missing):
            if not self.exists(path):  # "a/.." exists once "a" does
                self.mkdir(path, mode)
        if not self.stat(path).is_dir:
            raise os_error(errno.EEXIST, path)

    def mkfifo(self, path: str, mode: int = 0o644) -> None:
        self.create(*self._vacancy(path), S_IFIFO | mode)

    def symlink(self, target: str, path: str) -> None:
        if not target:
            raise os_error(errno.ENOENT, path)
        if len(target) > MAX_PATH:
            raise os_error(errno.ENAMETOOLONG, path)
        self.create(*self._vacancy(path), S_IFLNK | 0o777, target)

    def link(self, source: str, path: str) -> None:
        node = self.find(source, False)
        vacancy = self._vacancy(path)
        if node.mode & TYPE == S_IFDIR or not node.ino:
            raise os_error(errno.EPERM, source)
        if (vacancy[0].ino ^ node.ino) >> DEVICE_BITS:
            raise os_error(errno.EXDEV, path)
        self.attach(*vacancy, node)

    def unlink(self, path: str) -> None:
        directory, name, node = self._entry(path)
        if node.mode & TYPE == S_IFDIR:
            raise os_error(errno.EISDIR, path)
        self.detach(directory, name, node)

    def rmdir(self, path: str) -> None:
        directory, name, node = self._entry(path)
        if node.mode & TYPE != S_IFDIR:
            raise os_error(errno.ENOTDIR, path)
        if self.children(node):
            raise os_error(errno.ENOTEMPTY, path)
        self.detach(directory, name, node)

    def rename(self, source: str, path: str) -> None:
        origin, source_real, _, _ = self.locate(source.rstrip("/") or "/", False)
        directory, real, name, victim = self.locate(path.rstrip("/") or "/", False)
        if (origin.ino ^ directory.ino) >> DEVICE_BITS:
            raise os_error(errno.EXDEV, path)
        origin, old_name, node = self._entry(source)
        if victim is not None and victim.ino == node.ino:
            return
        if node.mode & TYPE == S_IFDIR:
            if f"{real}/".startswith(self.realpath(source) + "/"):
                raise os_error(errno.EINVAL, path)
        elif path[-1] == "/":
            raise os_error(errno.ENOTDIR, path)
        self._check_changeable(directory, path)
        if victim is not None:
            self._entry(path)
            if f"{source_real}/".startswith(f"{real}/{name}/"):
                raise os_error(errno.ENOTEMPTY, path)
            if (victim.mode & TYPE == S_IFDIR) != (node.mode & TYPE == S_IFDIR):
                raise os_error(errno.ENOTDIR if node.mode & TYPE == S_IFDIR else errno.EISDIR, path)
            if victim.mode & TYPE == S_IFDIR and self.children(victim):
                raise os_error(errno.ENOTEMPTY, path)
        self.move(origin, old_name, directory, name, node, victim)
        if node.mode & TYPE != S_IFREG or (victim is not None and victim.mode & TYPE != S_IFREG):
            self._directories.clear()

    def _owned(self, path: str, follow: bool) -> Node:
        node = self.find(path, follow)
        self.check_writable(node.ino)
        if node.uid != USER or not node.ino:
            raise os_error(errno.EPERM, path)
        return node

    def chmod(self, path: str, mode: int) -> None:
        node = self._owned(path, True)
        self.update(node.ino, mode=node.mode & TYPE | mode & 0o7777)
        if node.mode & TYPE == S_IFDIR:
            self._directories.clear()

    def chown(self, path: str, uid: int | None, gid: int | None, follow: bool = True) -> None:
        """As on Linux, an ordinary user can give a file to nobody else."""
        node = self._owned(path, follow)
        if uid not in (None, USER) or gid not in (None, USER, node.gid):
            raise os_error(errno.EPERM, path)
        self.update(node.ino, gid=node.gid if gid is None else gid)

    def utime(self, path: str, atime_ns: int | None = None, mtime_ns: int | None = None, follow: bool = True) -> None:
        """Set a file's times. None means now."""
        node, now = self.find(path, follow), time_ns()
        if node.mode & TYPE != S_IFCHR:
            atime_ns, mtime_ns = (now if time is None else time for time in (atime_ns, mtime_ns))
            self.update(self._owned(path, follow).ino, atime_ns=atime_ns, mtime_ns=mtime_ns)
