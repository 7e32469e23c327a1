"""Archives from elsewhere: well made, damaged, or trying to reach outside their directory."""

import io
import random
import tarfile
import zipfile

import pytest

from pybash import Bash

LONG = "é/" + "n" * 90 + "/" + "m" * 90


def make_tar(members, mode="w", format=tarfile.GNU_FORMAT):
    """`members` maps names to bytes, or to the target of a symbolic link."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode, format=format) as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, str):
                info.type, info.linkname, content = tarfile.SYMTYPE, content, b""
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def make_zip(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            info = zipfile.ZipInfo(name)
            info.external_attr = (0o120777 if isinstance(content, str) else 0o100644) << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


@pytest.mark.parametrize("format", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT, tarfile.USTAR_FORMAT])
@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2", "w:xz"])
def test_tar_goes_both_ways(format, mode):
    content = random.Random(1).randbytes(200_001)
    bash = Bash(files={"/tmp/a": make_tar({LONG: content}, mode, format)})
    result = bash.exec("cat /tmp/a | tar x && tar cz é")
    with tarfile.open(fileobj=io.BytesIO(result.stdout_bytes)) as archive:
        assert archive.extractfile(LONG).read() == content


def test_zip_goes_both_ways():
    content = random.Random(1).randbytes(999) * 300
    result = Bash(files={"/tmp/a.zip": make_zip({LONG: content})}).exec("unzip -q /tmp/a && zip -qr - é")
    assert zipfile.ZipFile(io.BytesIO(result.stdout_bytes)).read(LONG) == content


@pytest.mark.parametrize(("make", "script"), [(make_tar, "tar xf /tmp/a"), (make_zip, "unzip -o /tmp/a")])
@pytest.mark.parametrize(
    "members",
    [
        {"../outside/f": b"x"},
        {"/home/user/outside/f": b"x"},
        {"l": "../outside", "l/f": b"x"},
        {"l": "../outside", "l/f": "x"},
    ],
)
def test_members_stay_in_the_directory(make, script, members):
    bash = Bash(files={"/tmp/a": make(members)})
    bash.exec(f"mkdir inside outside; cd inside; {script}")
    assert bash.fs.listdir("/home/user/outside") == []


@pytest.mark.parametrize(
    ("data", "script"),
    [
        (make_tar({LONG: b"x" * 700}, format=tarfile.PAX_FORMAT)[:2560], "tar tvf /tmp/a; tar xf /tmp/a"),
        (make_tar({"f": b"x" * 700}, "w:xz"), "xz -d < /tmp/a; tar xf /tmp/a"),
        (make_zip({"d/f": b"x" * 700, "l": "d"}), "unzip -l /tmp/a; unzip /tmp/a; cp /tmp/a b.zip; zip b /etc/passwd"),
    ],
    ids=["tar", "xz", "zip"],
)
def test_damage_raises_nothing(data, script, rounds=60):
    chance = random.Random(2)
    for _ in range(rounds):
        damaged = bytearray(data)
        for _ in range(3):
            damaged[chance.randrange(len(data))] = chance.randrange(256)
        assert "internal error" not in Bash(files={"/tmp/a": bytes(damaged)}).exec(script).stderr


def test_failed_decompression_keeps_the_original():
    result = Bash().exec("seq 9999 | gzip | head -c 999 > f.gz; gunzip f.gz; echo $?; ls")
    assert result.stdout == "1\nf.gz\n"
