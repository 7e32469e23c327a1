"""The `fs` option: storage of the page in Chromium, and real directories on Node."""

import json
import os
import random

from pybash import Bash, MountableFs, ReadWriteFs

STORAGE = """
    const stored = new Map([["a", "one\\n"], ["d", null], ["d/b", "two\\n"], ["locked", "x"], ["unseen", null]]);
    const calls = [], later = () => new Promise((done) => setTimeout(done));
    const storage = {
      async list(path) {
        await later(calls.push(`list ${path}`));
        return [...stored].filter(([name]) => name.replace(/\\/?[^/]*$/, "") === path).map(([name, text]) =>
          ({ name: name.split("/").pop(), kind: text === null ? "directory" : "file", size: text?.length }));
      },
      async read(path, start, end) {
        await later(calls.push(`read ${path}`));
        if (path === "locked") throw Object.assign(new Error("/host/secret"), { code: "EACCES" });
        return stored.get(path).slice(start, end);
      },
      async write(path, { kind }, data) {
        await later();
        stored.set(path, kind === "file" ? new TextDecoder().decode(data) : null);
      },
      remove: (path) => stored.delete(path),
    };
"""


def test_storage_of_the_page_is_read_where_a_script_looks_and_takes_changes(js):
    body = """
        const fs = new OverlayFs({ root: storage, mountPoint: "/" });
        const customCommands = [defineCommand("hi", () => ({ stdout: "hi\\n" }))];
        const bash = new Bash({ fs, cwd: "/d", session: true, customCommands, files: { c: async () => "three\\n" } });
        const first = await bash.exec("stat -c %s /a; cat b /locked; hi > /new; mv b moved"), looked = [...calls];
        const saved = await bash.snapshot(), twin = await bash.fork();
        await twin.exec("rm -r /d");
        await bash.reset();
        await bash.restore(saved);
        const diff = await fs.diff(), { words } = await bash.complete("cat /unseen/../d/m");
        await fs.apply();
        return [first.stdout, first.stderr, looked, diff.includes("+hi"), words, Object.fromEntries(stored),
          await fs.changes(), (await bash.exec("cat c moved")).stdout];
    """
    stored = {"a": "one\n", "d": None, "d/c": "three\n", "d/moved": "two\n", "new": "hi\n", "locked": "x"}
    assert js(STORAGE + body) == [
        "4\ntwo\n", "cat: /locked: Permission denied\n", ["list ", "list d", "read d/b", "read locked"], True,
        ["/unseen/../d/moved"], stored | {"unseen": None}, [], "three\ntwo\n",
    ]  # fmt: skip


def test_one_call_can_wait_for_more_files_than_are_cached(js):
    body = """
        for (let number = 0; number < 50; number++) stored.set(`d/${number}`, "old\\n");
        const fs = new OverlayFs({ root: storage, mountPoint: "/" });
        await fs.cp("/d", "/copy", { recursive: true });
        await fs.rm("/d", { recursive: true });
        return (await fs.diff()).match(/^[-+]old$/gm).length;
    """
    assert js(STORAGE + body) == 100


def test_filesystems_are_mounted_shared_and_used_alone(js):
    body = """
        const shared = new InMemoryFs({ "/a": "a" }), stuck = new OverlayFs({ root: storage, readOnly: true });
        shared.mkdirSync("/x/y", { recursive: true });
        shared.writeFileSync("/x/y/b", "Yg==", "base64");
        const fs = new MountableFs({ base: stuck, mounts: [{ mountPoint: "/m/", filesystem: shared }] });
        const bash = new Bash({ fs }), other = new Bash({ fs: shared });
        const first = await bash.exec("cat /m/a /m/x/y/b; cp project/a /m/c; rm project/a");
        fs.mount("/home/user/project/d/inner", new InMemoryFs());
        await fs.mv("/m/x/y/b", "/home/user/project/d/inner/i");
        fs.unmount("/m");
        shared.mkdirSync("/a");
        const failure = await shared.exists("/a").catch((error) => error.code);
        return [first.stdout, first.stderr, (await other.exec("cat /c")).stdout, failure, fs.isMountPoint("/m"),
          (await bash.exec("cat project/d/inner/i /m/a")).stdout, await stuck.readFile(stuck.getMountPoint() + "/a")];
    """
    refusal = "rm: cannot remove 'project/a': Read-only file system\n"
    assert js(STORAGE + body) == ["ab", refusal, "one\n", "EEXIST", False, "b", "one\n"]


def random_script(seed):
    choose = random.Random(seed).choice
    paths = ["a", "b", "d", "d/a", "d/e", "d/e/b", "é", "$'\\xff'"]
    steps = [
        *("echo $LINENO > {}", "seq 3 >> {}", "mkdir -p {}", "mkdir {}", "rm {}", "rm -r {}", "mv {} {}"),
        *("cp -r {} {}", "ln {} {}", "ln -s {} {}", "cat {}", "ls -F {}", "truncate -s 2 {}", "chmod 750 {}"),
        *("read x < {}; echo $x", "touch -cd @9 {0}; stat -Lc %Y {0}", "echo z 1<> {}", "{{ rm {0}; cat; }} < {0}"),
    ]
    return "".join(f"{choose(steps).format(choose(paths), choose(paths))}; echo =$?\n" for _ in range(150))


def on_disk(root):
    return {
        str(path.relative_to(root)): os.readlink(path) if path.is_symlink() else path.is_dir() or path.read_bytes()
        for path in root.rglob("*")
    }


def test_random_scripts_do_to_a_directory_on_node_what_they_do_in_python(node, tmp_path):
    scripts, expected = [random_script(seed) for seed in range(4)], []
    for number, script in enumerate(scripts):
        for side in ("python", "node", "applied"):
            (tmp_path / side / str(number)).mkdir(parents=True)
        fs = MountableFs().mount("/w", ReadWriteFs(tmp_path / "python" / str(number)))
        result = Bash(fs=fs, cwd="/w").exec(script)
        expected.append([result.stdout, result.stderr])
    body = f"""
        return Promise.all({json.dumps(scripts)}.map(async (script, number) => {{
          const copy = new OverlayFs({{ root: `applied/${{number}}` }}), fs = new MountableFs();
          fs.mount("/w", new ReadWriteFs({{ root: `node/${{number}}` }}));
          fs.mount("/copy", copy);
          const bash = new Bash({{ fs, cwd: "/w" }}), {{ stdout, stderr }} = await bash.exec(script);
          await bash.exec("cp -r . /copy");
          await copy.apply();
          return [stdout, stderr];
        }}));
    """
    assert node(body) == expected
    assert on_disk(tmp_path / "node") == on_disk(tmp_path / "applied") == on_disk(tmp_path / "python")


def test_nothing_on_node_reaches_outside_the_root(node, tmp_path):
    root = tmp_path / "root"
    (root / "d").mkdir(parents=True)
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/file").write_text("secret")
    (root / "d/file").write_text("mine ")
    links = {"up": "../outside", "absolute": tmp_path / "outside/file", "within": root / "d/file", "d/top": ".."}
    for name, target in links.items():
        (root / name).symlink_to(target)
    script = f"""cat within up/file absolute ../outside/file d/top/../outside/file; echo x > up/file
        echo x > absolute; echo x > up/new; chmod 0 absolute; rm -r up/; ln -s ../outside a
        ln -s missing/../../outside b; ln -s {tmp_path} c; ln -s d/top/../outside e; mv d/top top"""
    body = f"""
        const overlay = new OverlayFs({{ root: "root", mountPoint: "/" }}), outputs = [];
        const shells = [new Bash({{ fs: overlay }}), new Bash({{ fs: new ReadWriteFs({{ root: "root" }}) }})];
        const unread = new Bash({{ fs: new OverlayFs({{ root: "root", mountPoint: "/" }}) }});
        await unread.exec("ls d");
        for (const bash of shells) outputs.push(await bash.exec({script!r}));
        const applied = await overlay.apply().catch((error) => error.code);
        host.renameSync("root/d", "root/old");
        host.symlinkSync("../outside", "root/d");
        for (const bash of [unread, shells[1]]) outputs.push(await bash.exec("cat d/file; echo x >> d/file"));
        const missing = await new Bash({{ fs: new ReadWriteFs({{ root: "none" }}) }}).exec("").catch((e) => e.code);
        return [outputs.map(({{ stdout }}) => stdout), outputs.map(({{ stderr }}) => stderr).join(), applied, missing];
    """
    stdouts, errors, *codes = node(body)
    assert (stdouts, codes) == (["mine ", "mine ", "", ""], ["EPERM", "ENOTDIR"])
    assert str(tmp_path) not in errors
    assert on_disk(tmp_path / "outside") == {"file": b"secret"}
    assert (tmp_path / "outside/file").stat().st_mode & 0o400
    assert [name for name in ("a", "b", "c", "e", "top") if (root / name).is_symlink()] == []
