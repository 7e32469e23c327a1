import asyncio
import zipfile

import pytest

from pybash import Bash, Entry, FsspecStorage, InMemoryFs, MountableFs, OverlayFs
from pybash.fs import deferred


def lazy_shell(contents, is_async, calls, mounted=False):
    def provider(name):
        def provide():
            calls.append(name)
            return contents[name]

        async def provide_later():
            return provide()

        return provide_later if is_async else provide

    fs = MountableFs().mount("/w", InMemoryFs()) if mounted else None
    return Bash(fs=fs, cwd="/w", git=True, files={name: provider(name) for name in contents})


@pytest.mark.parametrize("mounted", [False, True])
@pytest.mark.parametrize("is_async", [False, pytest.param(True, marks=pytest.mark.host_only)])
def test_a_lazy_file_is_loaded_once_on_first_read_and_never_if_written_first(is_async, mounted):
    calls = []
    bash = lazy_shell(dict.fromkeys(["read", "written", "sized", "x", "y"], "text\n"), is_async, calls, mounted)
    script = """ls -F; find . -name 'r*'; tree; rg --files; echo *; [ -f read ] && echo new > written
        cp written x; chmod 600 y; touch y; mv y z; rm z; grep -r --include=written new"""
    assert bash.exec(script).stdout.endswith("written:new\n")
    assert calls == []
    assert bash.exec("cat read; echo more >> read; cat read; stat -c %s sized").stdout == "text\ntext\nmore\n5\n"
    assert calls == ["read", "sized"]


@pytest.mark.host_only
@pytest.mark.parametrize(
    "script",
    [
        *("ls -lS --time-style=+", "ls -s", "du -ab", "stat -c '%s %F' *", "tree -s", "tree --sort=size", "wc *"),
        *("find -size +1", "find -empty", "find -printf '%s %k '", "[ -s a ]; echo $?; [[ -s empty ]]"),
        *("grep -r 1", "rg --max-filesize 9 1", "tar cf - . | tar xOf -", "zip -q empty a; unzip -p empty"),
        *("truncate -r a b; truncate -s +1 a; wc -c a b", "gzip -v b", "rm -i empty", "mkdir d; diff empty d/.."),
        *("sqlite3 empty 'select 1'", "git init -q; git add .; git status -s", "diff a b | patch a", "file *"),
        *("cp b c; cat c", "tail -1 b", "cmp a b", "jq . a"),
        *("echo 1 > /tmp/a; tar cf - -C /tmp a | tar df - | grep -v time", "od a", "xxd -s -1 a", "sed -i 1d b; cat b"),
    ],
)  # fmt: skip
def test_a_command_that_needs_a_size_waits_for_it(script, monkeypatch):
    contents = {"a": "1\n", "b": "12\n" * 400, "empty": ""}
    expected = Bash(cwd="/w", git=True, files=contents).exec(script)
    monkeypatch.setattr(deferred, "HAS_THREADS", False)  # as in a browser, where nothing else could wait
    result = asyncio.run(lazy_shell(contents, True, []).exec_async(script))
    assert (result.output, result.exit_code) == (expected.output, expected.exit_code)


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


@pytest.mark.host_only
def test_changes_reach_async_storage_and_later_ones_stay():
    class Store(dict):
        def list(self, path):
            return [Entry(name, size=len(data)) for name, data in self.items()]

        def read(self, path, start, end):
            return self[path][start:end]

        async def write(self, path, entry, data):
            self[path] = data
            if path == "b":
                overlay.write_text("/late", "3")

        async def remove(self, path):
            del self[path]

    store = Store(old=b"0")
    overlay = OverlayFs(store)
    Bash(fs=overlay).exec("mv old a")
    overlay.apply()
    overlay.write_text("/b", "2")
    asyncio.run(overlay.apply_async())
    assert (store, [change.path for change in overlay.changes()]) == ({"a": b"0", "b": b"2"}, ["/late"])
