import random

import pytest

from pybash import Bash, InMemoryFs


def contents(fs, directory=""):
    found = {}
    for name, stat in fs.scandir(directory + "/"):
        path = f"{directory}/{name}"
        found |= contents(fs, path) if stat.is_dir else {path: fs.read_bytes(path)}
    return found


@pytest.mark.parametrize("seed", range(20))
def test_copies_never_see_each_others_changes(seed):
    choose = random.Random(seed).choice
    pairs = [(InMemoryFs(), {})]
    for step in range(200):
        fs, model = choose(pairs)
        path, data, action = (
            f"/{choose('ab')}/{choose('wxyz')}",
            b"%d" % step,
            choose(["copy", "write", "append", "remove"]),
        )
        if action == "copy":
            pairs.append((fs.copy(), dict(model)))
        elif action != "remove":
            fs.write_bytes(path, data, append=action == "append")
            model[path] = model.get(path, b"") * (action == "append") + data
        elif model.pop(path, None):
            fs.unlink(path)
    assert [contents(fs) for fs, _ in pairs] == [model for _, model in pairs]


def test_links():
    fs = InMemoryFs()
    fs.write_text("/a/b/file", "one")
    fs.symlink("a/b", "/short")
    fs.link("/short/file", "/twin")
    fs.write_text("/twin", "two")
    assert (fs.read_text("/short/../b/file"), fs.stat("/twin").nlink, fs.realpath("/short/..")) == ("two", 2, "/a")
    fs.symlink("loop", "/loop")
    with pytest.raises(OSError, match="Too many levels"):
        fs.stat("/loop/x")


def test_modes_are_enforced_on_paths_that_were_used_before():
    fs = InMemoryFs()
    fs.write_text("/a/b/file", "")
    fs.chmod("/a", 0o600)
    with pytest.raises(PermissionError):
        fs.read_text("/a/b/file")


def test_an_open_file_outlives_its_name_and_then_frees_its_space():
    bash = Bash()
    before = bash.fs.used_bytes
    assert bash.exec("echo kept > f; exec 3< f; rm f; cat <&3").stdout == "kept\n"
    assert bash.fs.used_bytes == before


@pytest.mark.parametrize(
    "change",
    [
        "rm /usr/bin/seq",
        "chmod -x /usr/bin/seq",
        "mv /usr/bin /usr/gone",
        "mv /usr /gone",
        "chmod 0 /usr",
        "chmod 0 /",
        "echo 'exit 9' > /bin/seq",
        "ln /usr/bin/seq twin; echo 'exit 9' > twin",
    ],
)
def test_a_changed_program_is_noticed_in_that_sandbox_alone(change):
    bash = Bash()
    before = bash.fork()
    assert bash.exec(f"seq 1; {change}; seq 2").stdout == "1\n"
    assert bash.fork().exec("seq 2").stdout == ""
    assert before.exec("seq 1").stdout == Bash().exec("seq 1").stdout == "1\n"
