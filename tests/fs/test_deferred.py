import asyncio
import zipfile

import pytest

from pybash import Bash, Entry, FsspecStorage, OverlayFs


def test_a_lazy_file_is_loaded_once_on_first_read_and_never_if_written_first():
    calls = []
    bash = Bash(files={name: lambda name=name: calls.append(name) or "text\n" for name in ("read", "written", "sized")})
    assert bash.exec("ls; [ -f read ] && echo new > written; cat written").stdout == "read\nsized\nwritten\nnew\n"
    assert calls == []
    assert bash.exec("cat read; echo more >> read; cat read; stat -c %s sized").stdout == "text\ntext\nmore\n5\n"
    assert calls == ["read", "sized"]


@pytest.mark.host_only
def test_an_async_file_works_from_everywhere():
    calls = []

    async def provide():
        calls.append(await asyncio.sleep(0.01))
        return b"late\n"

    assert Bash(files={"f": provide}).exec("cat f & wc -c < f; wait").stdout in ("late\n5\n", "5\nlate\n")
    assert len(calls) == 1
    assert asyncio.run(Bash(files={"f": provide}).exec_async("cat f")).stdout == "late\n"
    assert Bash(files={"/f": provide}).fs.read_text("/f") == "late\n"


def test_a_failing_provider_is_an_input_error():
    result = Bash(files={"f": lambda: open("/host/secret")}).exec("cat f")  # noqa: SIM115
    assert (result.stderr, result.exit_code) == ("cat: f: No such file or directory\n", 1)


class EndlessStorage:
    def __init__(self):
        self.calls = []

    def list(self, path):
        self.calls.append(path)
        return [Entry("a", "directory"), Entry("b", "directory"), Entry("file", size=3)]

    def read(self, path, start, end):
        self.calls.append(path)
        return b"hi\n"[start:end]


def test_storage_is_read_only_where_a_script_looks():
    storage = EndlessStorage()
    assert Bash(fs=OverlayFs(storage)).exec("cat a/b/file; stat -c %s a/file").stdout == "hi\n3\n"
    assert storage.calls == ["", "a", "a/b", "a/b/file"]


def test_grep_over_a_zip_file(tmp_path):
    fsspec = pytest.importorskip("fsspec")
    with zipfile.ZipFile(tmp_path / "z.zip", "w") as archive:
        archive.writestr("docs/one.txt", "needle\n")
        archive.writestr("two.txt", "hay\n")
    storage = FsspecStorage(fsspec.filesystem("zip", fo=str(tmp_path / "z.zip")))
    assert Bash(fs=OverlayFs(storage)).exec("grep -r needle").output == "docs/one.txt:needle\n"
