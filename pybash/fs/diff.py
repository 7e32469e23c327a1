"""One change of an overlay, as part of a unified diff."""

from difflib import unified_diff
from io import BytesIO

from pybash.fs.storage import Entry
from pybash.text import decode


def describe_change(path: str, old: Entry | None, before: bytes, new: Entry | None, after: bytes) -> str:
    """What `patch` cannot do is said in a line that it skips."""
    path = path if path.isprintable() else ascii(path)  # a person reads this
    names = f"a/{path}" if old else "/dev/null", f"b/{path}" if new else "/dev/null"
    parts = []
    if old and new and old.mode != new.mode and old.kind != "symlink":
        parts.append(f"Mode of {path} changed from {old.mode:o} to {new.mode:o}\n")
    if b"\0" in before or b"\0" in after:
        parts.append("Binary files {} and {} differ\n".format(*names) * (before != after))
    elif before != after:
        lines = unified_diff(list(map(decode, BytesIO(before))), list(map(decode, BytesIO(after))), *names)
        parts += [line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in lines]
    elif new and new.kind == "symlink":
        parts.append(f"Symbolic link {path} now points to {new.target!r}\n")
    elif not (old and new) and (entry := new or old):
        parts.append(f"{'Added' if new else 'Deleted'} {entry.kind} {path}\n")
    return "".join(parts)
