"""Errors worded as glibc words them, whatever the host's C library says."""

import errno

MESSAGES = {
    errno.EACCES: "Permission denied",
    errno.EBADF: "Bad file descriptor",
    errno.EBUSY: "Device or resource busy",
    errno.EEXIST: "File exists",
    errno.EFBIG: "File too large",
    errno.EINVAL: "Invalid argument",
    errno.EIO: "Input/output error",
    errno.EISDIR: "Is a directory",
    errno.ELOOP: "Too many levels of symbolic links",
    errno.ENAMETOOLONG: "File name too long",
    errno.ENOENT: "No such file or directory",
    errno.ENOEXEC: "Exec format error",
    errno.ENOSPC: "No space left on device",
    errno.ENOTDIR: "Not a directory",
    errno.ENOTEMPTY: "Directory not empty",
    errno.ENXIO: "No such device or address",
    errno.EPERM: "Operation not permitted",
    errno.EROFS: "Read-only file system",
    errno.ESPIPE: "Illegal seek",
    errno.EXDEV: "Invalid cross-device link",
}


def os_error(code: int, path: str | None = None) -> OSError:
    """The `OSError` subclass for `code`. Its `strerror` is what a command prints."""
    return OSError(code, MESSAGES[code], path)
