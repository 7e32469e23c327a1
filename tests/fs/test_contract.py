"""Every filesystem does what a real directory does."""

import errno
import os
import random
import stat

import pytest

from pybash import Bash, InMemoryFs, MountableFs, OverlayFs, ReadWriteFs

NAMES = ["a", "b", "d", "d/a", "d/e", "d/e/f", "l", "l/a", "d/../b"]
KINDS = ["memory", "overlay", "applied overlay", "disk", "mounted"]


class RealDirectory:
    def __init__(self, root):
        self.root = str(root)

    def __getattr__(self, name):
        return lambda path, *rest: getattr(os, name)(self.root + path, *rest)

    def listdir(self, path):
        return sorted(os.listdir(self.root + path))

    def rename(self, source, path):
        os.rename(self.root + source, self.root + path)

    def symlink(self, target, path):
        os.symlink(target, self.root + path)

    def read_bytes(self, path):
        with open(self.root + path, "rb") as file:
            return file.read()

    def write_bytes(self, path, data, append=False):
        with open(self.root + path, "ab" if append else "wb") as file:
            file.write(data)


def outcome(fs, name, *arguments):
    try:
        return getattr(fs, name)(*arguments)
    except OSError as error:
        return errno.errorcode[error.errno].replace("EEXIST", "ENOTEMPTY" if name == "rename" else "EEXIST")


def real_tree(root):
    def describe(path):
        mode = path.lstat().st_mode
        return os.readlink(path) if stat.S_ISLNK(mode) else stat.S_ISREG(mode) and path.read_bytes()

    return {str(path.relative_to(root)): describe(path) for path in root.rglob("*")}


def seed_files(fs):
    fs.mkdir("/d")
    fs.write_bytes("/a", b"first\n")
    fs.write_bytes("/d/a", b"second\n")
    fs.symlink("d", "/l")


@pytest.mark.host_only
@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("kind", KINDS)
def test_random_operations_match_a_real_directory(kind, seed, tmp_path):
    for name in ("real", "ours"):
        (tmp_path / name).mkdir()
        seed_files(RealDirectory(tmp_path / name))
    real, root, prefix = RealDirectory(tmp_path / "real"), tmp_path / "ours", "/m" * (kind == "mounted")
    before = real_tree(root)
    fs = InMemoryFs() if kind == "memory" else ReadWriteFs(root) if kind == "disk" else OverlayFs(root)
    if kind == "memory":
        seed_files(fs)
    elif kind == "mounted":
        fs = MountableFs().mount("/m", fs)
    choose = random.Random(seed).choice
    for step in range(120):
        path, other = "/" + choose(NAMES), "/" + choose(NAMES)
        name, *rest = choose(
            [
                *[("write_bytes", b"%d\n" % step, choose([False, True]))] * 2,
                *[(name,) for name in ("read_bytes", "mkdir", "mkdir", "rmdir", "unlink", "listdir", "readlink")],
                ("rename", other),
                ("truncate", choose([0, 3, 20])),
            ]
        )
        expected = outcome(real, name, path, *rest)
        if name == "write_bytes" and expected == "ENOENT":  # ours would make the directories
            continue
        rest = [prefix + other] if name == "rename" else rest
        assert outcome(fs, name, prefix + path, *rest) == expected, (step, name, path, rest)
    if kind == "applied overlay":
        fs.apply()
        assert fs.changes() == []
    assert real_tree(root) == (real_tree(tmp_path / "real") if kind in ("disk", "applied overlay") else before)


@pytest.fixture
def project(tmp_path):
    (tmp_path / "secret").write_text("secret\n")
    root = tmp_path / "project"
    (root / "src").mkdir(parents=True)
    (root / "src/a.txt").write_text("one\ntwo\n")
    (root / "up").symlink_to("..")
    (root / "absolute").symlink_to(tmp_path / "secret")
    return root


@pytest.mark.parametrize("kind", [OverlayFs, ReadWriteFs])
def test_nothing_reaches_outside_the_root(kind, project):
    script = """cat ../secret up/secret absolute src/../../secret; echo x > ../made; echo x > absolute
        mv src/a.txt up/../moved
        ln -s ../secret out; cat out; chmod 0 absolute; mkdir -p p/q; ln -s ../../secret p/q/l; mv p/q q; cat q/l"""
    result = Bash(fs=kind(project)).exec(script)
    assert result.stdout == ""
    assert str(project.parent) not in result.stderr
    assert sorted(os.listdir(project.parent)) == ["project", "secret"]
    assert (project.parent / "secret").read_text() == "secret\n"
    assert not (project / "out").is_symlink()
    assert not (project / "q").exists()


@pytest.mark.parametrize("kind", [OverlayFs, ReadWriteFs])
def test_a_directory_as_the_root_shows_only_its_own_files(kind, project):
    script = (
        "ls; echo t > /tmp/t; sed -i s/one/1/ src/a.txt; exec 3< src/a.txt; rm -r src; read -u 3 l; cat - /tmp/t <&3"
    )
    assert Bash(fs=kind(project)).exec(script).output == "absolute\nsrc\nup\ntwo\nt\n"


def test_an_overlay_lists_diffs_and_applies_its_changes(project):
    fs = OverlayFs(project)
    Bash(fs=fs).exec("touch src/a.txt; cat src/a.txt; sed -i s/two/2/ src/a.txt; rm up; mkdir new; printf x > new/f")
    assert [(change.path, change.kind) for change in fs.changes()] == [
        ("/new", "added"),
        ("/new/f", "added"),
        ("/src/a.txt", "modified"),
        ("/up", "deleted"),
    ]
    assert "--- a/src/a.txt\n+++ b/src/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n" in fs.diff()
    assert (project / "src/a.txt").read_text() == "one\ntwo\n"
    fs.apply()
    assert ((project / "src/a.txt").read_text(), (project / "new/f").read_text()) == ("one\n2\n", "x")


def test_a_failed_apply_loses_nothing(project):
    fs = OverlayFs(project)
    Bash(fs=fs).exec("mv src/a.txt b.txt; ln -s /etc/passwd zlink")
    with pytest.raises(PermissionError):
        fs.apply()
    assert fs.read_text("/b.txt") == (project / "src/a.txt").read_text() == "one\ntwo\n"


def test_mounts(project):
    fs = MountableFs().mount("/ro", OverlayFs(project, read_only=True)).mount("/rw", ReadWriteFs(project))
    bash = Bash(fs=fs)
    assert bash.exec("echo x > /ro/f; rm /ro/src/a.txt; chmod 0 /ro/src").stderr.count("Read-only file system") == 3
    assert bash.exec("cp -r /ro/src mine && echo 3 >> mine/a.txt && mv mine /rw/copy && ls").output == ""
    assert (project / "copy/a.txt").read_text() == "one\ntwo\n3\n"
    assert "busy" in bash.exec("mv /rw /other").stderr
    with pytest.raises(ValueError, match="cannot be forked"):
        bash.fork()


def test_a_mounted_overlay_can_be_read_straight_after_apply(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    overlay = OverlayFs(tmp_path)
    bash = Bash(fs=MountableFs().mount("/w", overlay).mount("/w/a/inner", InMemoryFs()))
    bash.exec("echo 1 > /w/a/b/f; echo 2 > /w/a/inner/f")
    overlay.apply()
    assert (bash.fs.read_text("/w/a/b/f"), bash.fs.read_text("/w/a/inner/f")) == ("1\n", "2\n")
    bash.fs.unmount("/w/a/inner")
    assert bash.exec("ls /w/a").stdout == "b\n"


def test_applying_again_after_a_failure_spares_what_others_have_added(tmp_path):
    overlay = OverlayFs(tmp_path)
    bash = Bash(fs=overlay)
    bash.exec("mkdir d; echo 1 > d/f; ln -s .. link")
    with pytest.raises(PermissionError):
        overlay.apply()
    for name in ("theirs", "d/theirs"):
        (tmp_path / name).write_text("kept")
    bash.exec("rm link")
    overlay.apply()
    assert bash.exec("cat theirs d/theirs d/f").stdout == "keptkept1\n"


@pytest.mark.parametrize("place", ["/etc", "/home", "/tmp"])
def test_the_machines_files_stay_out_of_a_mounted_directory(place, tmp_path):
    mode = tmp_path.stat().st_mode
    assert Bash(fs=MountableFs().mount(place, ReadWriteFs(tmp_path))).exec(f"ls {place}").output == ""
    assert tmp_path.stat().st_mode == mode
