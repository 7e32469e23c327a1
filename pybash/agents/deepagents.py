"""A sandbox backend for Deep Agents. Its stock one needs python3 in the sandbox; this one uses the files directly."""

import posixpath
from base64 import b64encode
from collections.abc import Iterator
from uuid import uuid4

from deepagents.backends import protocol, utils

from pybash.agents.tool import MAX_OUTPUT, shorten
from pybash.bash import Bash
from pybash.fs import Stat

_ERRORS = {FileNotFoundError: "file_not_found", PermissionError: "permission_denied", IsADirectoryError: "is_directory"}


class PybashBackend(protocol.SandboxBackendProtocol):
    def __init__(self, bash: Bash | None = None) -> None:
        self.bash = Bash(session=True) if bash is None else bash
        self._id = f"pybash-{uuid4().hex}"

    @property
    def id(self) -> str:
        return self._id

    def _absolute(self, path: str | None) -> str:
        return posixpath.normpath(posixpath.join(self.bash.cwd, path or "."))

    def execute(self, command: str, *, timeout: int | None = None) -> protocol.ExecuteResponse:
        result = self.bash.exec(command, timeout=min(timeout or self.bash.limits.timeout, self.bash.limits.timeout))
        return protocol.ExecuteResponse(
            shorten(result.output, MAX_OUTPUT), result.exit_code, len(result.output) > MAX_OUTPUT
        )

    def ls(self, path: str) -> protocol.LsResult:
        try:
            found = self.bash.fs.scandir(directory := self._absolute(path))
        except OSError as error:
            return protocol.LsResult(error=_message(path, error))
        return protocol.LsResult(entries=[_info(posixpath.join(directory, name), stat) for name, stat in found])

    def read(self, file_path: str, offset: int = 0, limit: int = 2000) -> protocol.ReadResult:
        try:
            data = self.bash.fs.read_bytes(self._absolute(file_path))
            return utils.slice_read_response(utils.create_file_data(data.decode()), offset, limit)
        except OSError as error:
            return protocol.ReadResult(error=_message(file_path, error))
        except UnicodeDecodeError:
            return protocol.ReadResult(file_data=utils.create_file_data(b64encode(data).decode(), encoding="base64"))

    def write(self, file_path: str, content: str) -> protocol.WriteResult:
        try:
            self.bash.fs.write_text(self._absolute(file_path), content)
        except OSError as error:
            return protocol.WriteResult(error=_message(file_path, error))
        return protocol.WriteResult(path=file_path)

    def edit(self, file_path: str, old_string: str, new_string: str, replace_all: bool = False) -> protocol.EditResult:
        try:
            text = self.bash.fs.read_text(self._absolute(file_path))
        except OSError as error:
            return protocol.EditResult(error=_message(file_path, error))
        edited = utils.perform_string_replacement(text, old_string, new_string, replace_all)
        problem = edited if isinstance(edited, str) else self.write(file_path, edited[0]).error
        return (
            protocol.EditResult(error=problem)
            if problem
            else protocol.EditResult(path=file_path, occurrences=int(edited[1]))
        )

    def delete(self, file_path: str) -> protocol.DeleteResult:
        result = self.bash.exec("/usr/bin/rm -r --", args=[self._absolute(file_path)], aside=True)
        return protocol.DeleteResult(error=result.stderr) if result.exit_code else protocol.DeleteResult(path=file_path)

    def _files(self, path: str | None, pattern: str | None) -> Iterator[tuple[str, Stat]]:
        top = self._absolute(path)
        matches = utils.compile_grep_include_glob(pattern) if pattern else bool
        pending = [(top, self.bash.fs.stat(top))]
        while pending:
            here, stat = pending.pop()
            if stat.is_dir:
                pending += [(posixpath.join(here, name), stat) for name, stat in reversed(self.bash.fs.scandir(here))]
            elif stat.is_file and matches(posixpath.relpath(here, top) if here != top else posixpath.basename(top)):
                yield here, stat

    def glob(self, pattern: str, path: str | None = None) -> protocol.GlobResult:
        try:
            return protocol.GlobResult(matches=[_info(*file) for file in self._files(path, pattern)])
        except (OSError, ValueError) as error:
            return protocol.GlobResult(error=_message(path or ".", error))

    def grep(
        self, pattern: str, path: str | None = None, glob: str | None = None, *, max_count: int | None = None
    ) -> protocol.GrepResult:
        try:
            matches = [
                protocol.GrepMatch(path=file, line=number, text=line)
                for file, _ in self._files(path, glob)
                for number, line in enumerate(self.bash.fs.read_bytes(file).decode(errors="replace").split("\n"), 1)
                if pattern in line
            ]
        except (OSError, ValueError) as error:
            return protocol.GrepResult(error=_message(path or ".", error))
        return protocol.GrepResult(
            matches=matches[:max_count], truncated=max_count is not None and len(matches) > max_count
        )

    def upload_files(self, files: list[tuple[str, bytes]]) -> list[protocol.FileUploadResponse]:
        responses = [protocol.FileUploadResponse(path) for path, _ in files]
        for response, (path, data) in zip(responses, files, strict=True):
            try:
                self.bash.fs.write_bytes(self._absolute(path), data)
            except OSError as error:
                response.error = _ERRORS.get(type(error), "invalid_path")
        return responses

    def download_files(self, paths: list[str]) -> list[protocol.FileDownloadResponse]:
        responses = [protocol.FileDownloadResponse(path) for path in paths]
        for response in responses:
            try:
                response.content = self.bash.fs.read_bytes(self._absolute(response.path))
            except OSError as error:
                response.error = _ERRORS.get(type(error), "invalid_path")
        return responses


def _message(path: str, error: Exception) -> str:
    return f"{path}: {getattr(error, 'strerror', error)}"


def _info(path: str, stat: Stat) -> protocol.FileInfo:
    return {"path": path + "/" * stat.is_dir, "is_dir": stat.is_dir, "size": stat.size}
