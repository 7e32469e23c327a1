"""The part of a snapshot for a session's shell."""

import re
from base64 import b64decode, b64encode
from math import inf
from time import monotonic
from typing import Any

from pybash.compiler.interpreter import compile_function
from pybash.fs import FileSystem
from pybash.fs.layout import DEVICES
from pybash.kernel import signals
from pybash.kernel.files import Device, OpenFile, RegularFile, Text
from pybash.limits import LimitExceeded, Limits
from pybash.runtime.arrays import Associative, Indexed
from pybash.runtime.options import SET_OPTIONS, SHOPT_OPTIONS
from pybash.runtime.shell import PipelineStatus
from pybash.runtime.specials import SPECIAL
from pybash.runtime.variables import Dynamic, Variable, Variables
from pybash.session import State
from pybash.snapshot.files import walk
from pybash.snapshot.shapes import LONG, OneOf, Optional, SnapshotError
from pybash.syntax.printer import show_function

_STATUS = range(256)
_ABSOLUTE = re.compile("/[^\0\ud800-\udc7f\udd00-\udfff]*")
_VARIABLE = {
    "flags": re.compile("[aAilnrtux]*"),
    "value": Optional(OneOf(str, [(str, str)])),
    "dynamic": Optional(bool),
}
_FILE = OneOf(
    {"stream": range(3)},
    {"device": set(DEVICES)},
    {"text": str},
    {"path": _ABSOLUTE, "access": range(2, 7, 2), "append": bool, "offset": range(1 << 53)},
)
_AS_THEY_ARE = {
    "aliases": {str: str},
    "args": [str],
    "hashed": {str: (str, range(1 << 53))},
    "hashed_path": str,
    "last_word": str,
    "name": str,
    "pwd": _ABSOLUTE,
    "traps": {str: str},
}
SHAPE = _AS_THEY_ARE | {
    "completions": {str: [(str, str)]},
    "cwd": _ABSOLUTE,
    "descriptors": [([range(1 << 20)], _FILE)],
    "directories": [str],
    "disabled": [str],
    "functions": {str: {"text": str, "flags": re.compile("[rtx]*"), "line": range(1 << 53), "source": str}},
    "history": [str],
    "options": [{*SET_OPTIONS, *SHOPT_OPTIONS, "interactive"}],
    "pipestatus": [_STATUS],
    "random": Optional((range(1 << 32), range(1 << 15))),
    "seconds": int,
    "status": _STATUS,
    "ulimits": {str: (Optional(LONG), Optional(LONG))},
    "umask": range(0o1000),
    "variables": {str: _VARIABLE},
}


def _plain(value: Any) -> Any:
    """A copy in JSON's own types."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, str) else value


def dump(state: State, fs: FileSystem) -> dict[str, Any]:
    fields, variables = state.fields, state.variables
    shared: dict[OpenFile | int, list[int]] = {}
    for fd, file in state.descriptors.items():
        shared.setdefault(file, []).append(fd)
    functions = {
        name: {"text": show_function("", body).lstrip(), "flags": flags, "line": line, "source": source}
        for name, body, _, line, source, flags in fields["functions"].values()
    }
    return {name: _plain(fields[name]) for name in (*_AS_THEY_ARE, "completions", "directories", "history")} | {
        "cwd": state.cwd,
        "descriptors": [[fds, _dump_file(file, fs)] for file, fds in shared.items()],
        "disabled": sorted(fields["disabled"]),
        "functions": functions,
        "options": sorted(fields["options"]),
        "pipestatus": [+status for status in getattr(fields["status"], "stages", [fields["status"]])],
        "random": _plain(fields["random_state"]),
        "seconds": int(monotonic() - fields["started"]),
        "status": +fields["status"],
        "ulimits": {
            key: [None if most == inf else str(most) for most in pair] for key, pair in fields["ulimits"].items()
        },
        "umask": state.umask,
        "variables": {
            name: _dump_variable(variable) for name in variables.names() if (variable := variables.get(name))
        },
    }


def _dump_variable(variable: Variable) -> dict[str, Any]:
    value, entry = variable.value, {"flags": variable.flags}
    if isinstance(value, Dynamic):
        return entry | {"dynamic": True}
    pairs = value.in_order() if isinstance(value, Indexed) else value
    return entry | {
        "value": [[str(key), item] for key, item in pairs.items()] if isinstance(pairs, dict) else pairs and str(pairs)
    }


def _dump_file(file: OpenFile | int, fs: FileSystem) -> dict[str, Any]:
    if isinstance(file, int):
        return {"stream": file}
    if isinstance(file, Device):
        return {"device": file.name}
    if isinstance(file, RegularFile):
        unmoved = fs.exists(file.path) and fs.stat(file.path).ino == file.ino
        path = file.path if unmoved else next((path for path, node in walk(fs) if node.ino == file.ino), None)
        if path is not None:
            return {"path": path, "access": file.access, "append": file.append, "offset": file.offset}
        if file.is_directory or file.access == 2:  # what is written to a removed file is lost anyway
            return {"device": "null"}
    assert isinstance(file, RegularFile | Text)
    data = file.data if isinstance(file, Text) else fs.contents(file.ino)
    return {"text": b64encode(data[file.offset :]).decode()}


def load(data: dict[str, Any], fs: FileSystem, limits: Limits) -> State:
    variables = Variables({}, {})
    for name, entry in data["variables"].items():
        variables.put(name, _load_variable(name, entry))
    if variables.size() > limits.memory:
        raise LimitExceeded("memory")
    if data["traps"].keys() - {"EXIT", "ERR", "DEBUG", "RETURN", *signals.NUMBERS}:
        raise SnapshotError("the snapshot has a trap for an unknown signal")
    functions = {}
    for name, entry in data["functions"].items():
        if len(entry["text"]) > limits.script_size:
            raise LimitExceeded("script_size")
        function = compile_function(name, entry["text"], entry["line"])
        if function is None:
            raise SnapshotError(f"the snapshot's function {name} is not one function")
        functions[name] = function._replace(source=entry["source"], flags=entry["flags"])
    status = PipelineStatus(data["status"])
    status.stages = tuple(data["pipestatus"])
    fields = {name: _plain(data[name]) for name in _AS_THEY_ARE} | {
        "completions": {name: tuple(map(tuple, spec)) for name, spec in data["completions"].items()},
        "directories": tuple(data["directories"]),
        "disabled": frozenset(data["disabled"]),
        "functions": functions,
        "history": tuple(data["history"]),
        "options": frozenset(data["options"]),
        "random_state": data.get("random") and tuple(data["random"]),
        "started": monotonic() - max(-1 << 63, min(data["seconds"], 1 << 63)),
        "status": status,
        "ulimits": {
            key: tuple(inf if most is None else int(most) for most in pair) for key, pair in data["ulimits"].items()
        },
    }
    descriptors: dict[int, OpenFile | int] = {}
    for fds, entry in data["descriptors"]:
        if max(fds, default=0) >= limits.descriptors:
            raise LimitExceeded("descriptors")
        file = _load_file(entry, fs)
        descriptors |= {fd: file if isinstance(file, int) else file.retain() for fd in fds}
        if not isinstance(file, int):
            file.close()
    return State(variables, fields, data["cwd"], data["umask"], descriptors)


def _load_variable(name: str, entry: dict[str, Any]) -> Variable:
    flags, value = entry["flags"], entry.get("value")
    if entry.get("dynamic"):
        if name not in SPECIAL:
            raise SnapshotError(f"the snapshot says that the shell works out {name}, which it does not")
        return Variable(SPECIAL[name].value, flags)
    if not name or (value is not None and isinstance(value, list) != ("a" in flags or "A" in flags)):
        raise SnapshotError(f"the snapshot's variable {name!r} does not have the value that its flags need")
    if not isinstance(value, list):
        return Variable(value, flags)
    if "A" in flags:
        return Variable(Associative(map(tuple, value)), flags)
    array = Indexed()
    for key, item in value:
        if not LONG.fullmatch(key) or key[0] == "-":
            raise SnapshotError(f"the snapshot's array {name} has the index {key!r}")
        array.store(int(key), item)
    return Variable(array, flags)


def _load_file(entry: dict[str, Any], fs: FileSystem) -> OpenFile | int:
    if "stream" in entry:
        return int(entry["stream"])
    if "path" not in entry:
        return Device(entry["device"]) if "device" in entry else Text(b64decode(entry["text"], validate=True))
    node = fs.load(fs.find(entry["path"]))
    if not (stat := node.stat()).is_file and not stat.is_dir:
        raise SnapshotError(f"the snapshot has {entry['path']} open, which is not a file")
    file = RegularFile(fs, node, entry["access"], entry["append"], entry["path"])
    file.offset = entry["offset"]
    return file
