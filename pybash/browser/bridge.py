"""Answers the requests that the worker receives. Their shapes are in web/src/protocol.ts."""

import errno
from typing import Any

from js import Object
from pyodide.ffi import to_js

from pybash import Bash
from pybash.text import encode

_shells: dict[int, Bash] = {}


def _content(value: Any) -> bytes:
    return encode(value) if isinstance(value, str) else bytes(value)


async def _answer(shell: int, method: str, args: list[Any]) -> Any:
    if method == "create":
        options = args[0]
        files = {path: _content(content) for path, content in options.pop("files", {}).items()}
        _shells[shell] = Bash(files=files, **options)
        return None
    bash = _shells[shell]
    match method, args:
        case "exec", [script, options]:
            result = await bash.exec_async(script, stdin=_content(options.pop("stdin", "")), **options)
            return {"stdout": result.stdout, "stderr": result.stderr, "exitCode": result.exit_code, "env": result.env}
        case "cancel", []:
            return bash.cancel()
        case "dispose", []:
            return _shells.pop(shell).cancel()
        case "read", [path]:
            return bash.fs.read_bytes(path)
        case "write", [path, content]:
            return bash.fs.write_bytes(path, _content(content))
        case "exists", [path]:
            return bash.fs.exists(path)
        case "list", [path]:
            return bash.fs.listdir(path)
    raise ValueError(f"unknown request: {method}")


async def handle(request: Any) -> Any:
    fields = request.to_py()
    reply: dict[str, Any] = {"id": fields["id"]}
    try:
        reply["value"] = await _answer(fields["shell"], fields["method"], fields["args"])
    except OSError as error:
        reply["error"] = f"{errno.errorcode.get(error.errno or 0)}: {error.strerror}, '{error.filename}'"
    except Exception as error:
        reply["error"] = f"{type(error).__name__}: {error}"
    return to_js(reply, dict_converter=Object.fromEntries)
