"""The files of the simulated machine."""

from collections.abc import Iterable
from stat import S_IFCHR, S_IFREG

from pybash.fs.base import FileSystem
from pybash.text import encode

HOME = "/home/user"
HOSTNAME = "sandbox"
PROGRAM_MAGIC = b"\x7fpybash "  # followed by a command's name: such a file runs it, wherever it is copied or linked
DEVICES = ("null", "zero", "full", "random", "urandom", "tty")
USERS = {0: "root", 1000: "user", 65534: "nobody"}
GROUPS = {0: "root", 1000: "user", 65534: "nogroup"}

_PASSWD = f"""root:x:0:0:root:/root:/bin/bash
user:x:1000:1000:user:{HOME}:/bin/bash
nobody:x:65534:65534:nobody:/nonexistent:/usr/sbin/nologin
"""


def install_program(fs: FileSystem, name: str) -> None:
    fs.write_bytes(f"/usr/bin/{name}", PROGRAM_MAGIC + encode(name))
    fs.chmod(f"/usr/bin/{name}", 0o755)


def install_layout(fs: FileSystem, programs: Iterable[str]) -> None:
    """Fill an empty filesystem with the usual directories and devices, and a file for each program."""
    for path in (HOME, "/tmp", "/usr/bin", "/usr/local/bin", "/var/tmp", "/dev/fd"):
        fs.makedirs(path)
    fs.chmod("/tmp", 0o1777)
    fs.chmod("/var/tmp", 0o1777)
    if not fs.exists("/bin"):
        fs.symlink("usr/bin", "/bin")
    for name in DEVICES:
        device = fs.create(fs.find("/dev"), name, S_IFCHR | 0o666, name)
        fs.update(device.ino, uid=0, gid=0, size=0)
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        fs.symlink(f"/dev/fd/{number}", f"/dev/{name}")
    fs.write_text("/etc/passwd", _PASSWD)
    fs.write_text("/etc/group", "".join(f"{name}:x:{gid}:\n" for gid, name in GROUPS.items()))
    fs.write_text("/etc/hostname", HOSTNAME + "\n")
    directory = fs.find("/usr/bin")
    present = fs.children(directory)
    for name in programs:
        if name in present:
            install_program(fs, name)
        else:  # every process pays for these, so they skip the paths and checks
            fs.write_at(fs.create(directory, name, S_IFREG | 0o755).ino, 0, PROGRAM_MAGIC + encode(name))
