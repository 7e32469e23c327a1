"""The JavaScript API, in Chromium."""

import json

import pytest

from pybash import Bash


@pytest.mark.parametrize(
    ("call", "stdout"),
    [
        ("'echo $A $B $PWD', { env: { B: 'b' }, cwd: '/tmp' }", "a b /tmp\n"),
        ("'echo $A.$constructor', { replaceEnv: true, env: { constructor: 'c' } }", ".c\n"),
        ("'cat', { stdin: '\\ufeffé😀' }", "\ufeffé😀"),
        ("'od -An -tx1', { stdin: Uint8Array.of(0, 255) }", " 00 ff\n"),
        ("'printf %s,', { args: ['a b', '$A;'] }", "a b,$A;,"),
        ("'  cat <<EOF\\n  kept\\nEOF', { rawScript: false }", "  kept\n"),
        ("'[[ -t 1 ]] && echo yes', { terminal: true }", "yes\n"),
    ],
)
def test_options_of_exec(js, call, stdout):
    assert js(f"return (await new Bash({{ env: {{ A: 'a' }} }}).exec({call})).stdout") == stdout


def test_output_is_live_ordered_and_exact(js):
    body = r"""
        const seen = [];
        const result = await new Bash().exec(`printf '\\303'; sleep 0.05; printf '\\251'; echo no >&2
          printf '\\377'`, {
          onStdout: (text) => seen.push([1, text]), onStderr: (text) => seen.push([2, text]) });
        return [seen, [...result.stdoutBytes]];
    """
    assert js(body) == [[[1, "é"], [2, "no\n"], [1, "\ufffd"]], [0xC3, 0xA9, 0xFF]]


@pytest.mark.parametrize("busy", ["while :; do :; done", "sleep 100", "awk 'BEGIN { for (;;); }'", "stuck"])
def test_abort_ends_just_its_own_script_and_keeps_the_files(js, busy):
    body = f"""
        const bash = new Bash({{ customCommands: [defineCommand("stuck", () => new Promise(() => {{}}))] }});
        const stop = new AbortController();
        const other = bash.exec("until [ -e go ]; do sleep 0.01; done; cat f");
        const onStdout = () => setTimeout(() => stop.abort(), 50);
        const stopped = await bash.exec(`echo kept | tee f; {busy}`, {{ signal: stop.signal, onStdout }});
        await bash.writeFile("go", "");
        const late = await bash.exec("echo ran", {{ signal: stop.signal }});
        return [stopped.exitCode, stopped.stdout, (await other).stdout, late.exitCode, late.stdout];
    """
    assert js(body) == [130, "kept\n", "kept\n", 130, ""]


def test_limits(js):
    body = """
        const bash = new Bash({ executionLimits: { maxCallDepth: 5, maxFileSystemBytes: 1e6 } });
        const deep = await bash.exec("f() { echo -n .; f; }; f"), slow = await bash.exec("sleep 9", { timeoutMs: 20 });
        const big = await bash.fs.writeFile("/big", new Uint8Array(2e6)).then(() => "written", () => "refused");
        return [deep.stdout, deep.limit, slow.exitCode, big];
    """
    assert js(body) == [".....", "call_depth", 124, "refused"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("new Bash({ trace: {} })", 'no option "trace"'),
        ("new Bash({ fs: {} })", "one of pybash's filesystems"),
        ("new Bash({ fs: new ReadWriteFs({ root: '.' }) }).exec('')", "needs Node"),
        ("new OverlayFs({ root: '.', maxFileReadSize: 1 })", 'no option "maxFileReadSize"'),
        ("new Bash({ policy: { mode: 'x' } }).exec('')", "mode must be"),
        ("describeTool(defineTool('a', { flags: { b: { type: 'date' } }, execute() {} }))", "type of b"),
        ("new Bash({ transforms: [{ transform: () => ({ ast: [{ type: 'X' }] }) }] }).exec('a')", "no node of type"),
        ("new Bash({ transforms: [{ transform() { throw new Error('mine'); } }] }).exec('a')", "mine"),
        ("new Bash({ executionLimits: { maxCsvRows: 1 } })", "no limit maxCsvRows"),
        ("new Bash({ files: { a: 1 } })", "a string or a Uint8Array"),
        ("new Bash({ policy: { mode: 'x' } }).ready", "mode must be"),
        ("new Bash().exec(1)", "must be a str"),
        ("new Bash().exec('pwd', { cwd: '/none' })", "ENOENT"),
        ("new Bash().exec('echo; sleep 9', { onStdout() { throw new Error('mine') } })", "mine"),
        ("new Bash().fs.readFile('/none')", "ENOENT: No such file or directory, '/none'"),
        ("new Bash().restore({ version: 999 })", "snapshot"),
        ("{ const bash = new Bash(); await bash.dispose(); await bash.exec('') }", "disposed"),
        ("parse('if true; then')", "line"),
    ],
)
def test_mistakes_are_named(js, mistake, message):
    statement = mistake if mistake[0] == "{" else f"await {mistake}"
    assert message in js(f"try {{ {statement}; return '' }} catch (error) {{ return error.message }}")


def test_files(js):
    body = """
        const { fs } = new Bash({ files: { "/a/b": { content: "x", mode: 0o600, mtime: new Date(5000) } } });
        const before = await fs.stat("/a/b");
        await fs.appendFile("/a/b", "/wA=", "base64");
        await fs.symlink("b", "/a/link");
        await fs.cp("/a", "/c/", { recursive: true });
        await fs.mv("/c", "/d/e");
        await fs.rm("/a", { recursive: true });
        await fs.rm("/a", { force: true });
        return [before.mode, +before.mtime, await fs.readFile("/d/e/link", "hex"), await fs.realpath("/d/e/link"),
          (await fs.getAllPaths()).filter((path) => /^.[acd](.e|$)/.test(path)),
          (await fs.lstat("/d/e/link")).isSymbolicLink,
          await fs.rm("/d").catch((error) => error.code)];
    """
    paths = ["/d", "/d/e", "/d/e/b", "/d/e/link"]
    assert js(body) == [0o600, 5000, "78ff00", "/d/e/b", paths, True, "ENOTEMPTY"]


def test_lazy_files_load_once_and_only_when_read(js):
    body = """
        const calls = [];
        const lazy = (name) => () => new Promise((done) => setTimeout(done, 10 * calls.push(name), name));
        const bash = new Bash({
          files: { a: lazy("a"), b: lazy("b"), c: lazy("c"), d: lazy("d"), e: () => { throw 1; } } });
        const [first, second] = await Promise.all([bash.readFile("a"), bash.readFile("a")]);
        const { stdout, exitCode } = await bash.exec("ls; find -name d; test -f d; echo -n new > c; cat a b b c e");
        return [first + second, stdout, exitCode, calls];
    """
    assert js(body) == ["aa", "a\nb\nc\nd\ne\n./d\nabbnew", 1, ["a", "b"]]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("seq 3 | while read n; do hello $n; done", ["1,2,3,", "", 0]),
        ("seq 2 > f; while read n; do hi $n; done < f", ["1,2,", "", 0]),
        ("printf 'a\\377' | copy | od -An -tx1", [" 61 ff\n", "", 0]),
        ("yes | first", ["y", "", 0]),
        ("cd /tmp; A=1 inner; cat made", ["/tmp 1\nfile", "", 0]),
        ("broken || echo $?", ["1\n", "broken: oops\n", 0]),
        ("later; echo a | xargs added", ["lazya", "", 0]),
    ],
)
def test_custom_commands(js, script, expected):
    body = f"""
        const bash = new Bash({{ customCommands: [
          defineCommand("hello", (args) => ({{ stdout: args[0] + "," }}), {{ aliases: ["hi"] }}),
          defineCommand("copy", (args, ctx) => ({{ stdout: ctx.stdin, stdoutKind: "bytes" }})),
          defineCommand("first", async (args, ctx) => ctx.write((await ctx.read()).slice(0, 1)), {{ streaming: true }}),
          defineCommand("inner", async (args, ctx) => {{
            await ctx.fs.writeFile("made", "file");
            return ctx.exec(`echo $PWD ${{ctx.env.get("A")}}`);
          }}),
          defineCommand("broken", () => {{ throw new Error("oops"); }}),
          {{ name: "later", load: async () => defineCommand("later", () => ({{ stdout: "lazy" }})) }},
        ] }});
        bash.registerCommand(defineCommand("added", ([stdout]) => ({{ stdout }})));
        const {{ stdout, stderr, exitCode }} = await bash.exec({script!r});
        return [stdout, stderr, exitCode];
    """
    assert js(body) == expected


def test_a_command_works_on_the_fork_that_runs_it_and_only_while_it_runs(js):
    body = """
        let leaked;
        const mark = defineCommand("mark", (args, ctx) => (leaked = ctx).fs.writeFile("/marked", ""));
        const bash = new Bash({ customCommands: [mark] }), twin = await bash.fork();
        await twin.exec("mark");
        return [await bash.fs.exists("/marked"), await twin.fs.exists("/marked"),
          await leaked.fs.exists("/").catch(String)];
    """
    assert js(body) == [False, True, "RuntimeError: the command has ended"]


def test_hooks_observe_rewrite_and_cancel(js):
    body = """
        const seen = [];
        const bash = new Bash({ hooks: {
          beforeExec(script) { if (script === "no") throw new Cancel("not this", 9); return script + "; false"; },
          beforeCommand: async ([name, ...rest]) => (name === "echo" ? [name, "[", ...rest] : undefined),
          afterCommand: (argv, status) => void seen.push(`${argv[0]}=${status}`),
          onError: (result) => seen.push(result.exitCode),
          afterExec: (script, result) => ({ ...result, stdout: result.stdout + "]" }),
        } });
        return [(await bash.exec("echo a")).stdout, (await bash.exec("no")).stderr, seen];
    """
    assert js(body) == ["[ a\n]", "pybash: not this\n", ["echo=0", "false=1", 1, 9]]


@pytest.mark.parametrize(
    ("line", "status", "text"),
    [
        ("acme pr review -r7 a", 0, '{"first":"a","rest":[],"report":7,"dryRun":false,"colour":true,"tag":[]}'),
        ("ac pr rv a 1 2 --rep=7 --dry-run --no-colour --tag x --tag y --level 2 --from z", 0,
         '{"first":"a","rest":[1,2],"report":7,"dryRun":true,"colour":false,"tag":["x","y"],"level":2,"from":"z"}'),
        ("acme plain -x y", 0, "-x,y"),
        ("acme pr review a", 2, "option '--report' is required"),
        ("acme pr review -r 1", 2, "missing operand"),
        ("acme pr review -r x a", 2, "invalid argument ‘x’ for ‘--report’"),
        ("acme pr review -r 9007199254740993 a", 2, "out of range"),
        ("acme pr review -r 1 a nan", 2, "out of range"),
        ("acme pr review -r 1 --level 3 a", 2, "Valid arguments"),
        ("acme pr review --help", 0, "Usage: acme pr review [OPTION]... FIRST [REST]...\nReview."),
        ("acme bare x", 2, "extra operand"),
        ("acme rp", 2, "unknown command 'rp'"),
        ("acme pr review -r 1 --fro=secret a", 126, "refused by policy"),
    ],
)  # fmt: skip
def test_tools(js, line, status, text):
    body = f"""
        const review = defineTool("review", {{
          help: "Review.", aliases: ["rv"],
          operands: {{ first: {{ required: true }}, rest: {{ type: "number", multiple: true }} }},
          flags: {{
            report: {{ type: "integer", short: "r", required: true }}, dryRun: {{ type: "boolean" }},
            colour: {{ type: "boolean", default: true }}, tag: {{ multiple: true }}, level: {{ choices: [1, 2] }},
            from: {{}} }},
          execute: (values) => ({{ stdout: JSON.stringify(values) }}) }});
        const plain = defineCommand("plain", (args) => ({{ stdout: args.join() }}));
        const pr = defineTool("pr", {{ commands: [review] }});
        const bare = defineTool("bare", {{ execute() {{}} }});
        const acme = defineTool("acme", {{ aliases: ["ac"], commands: [plain, bare, pr] }});
        const policy = {{ flags: {{ acme: {{ values: {{ "--from": "." }} }} }} }};
        const {{ exitCode, stdout, stderr }} = await new Bash({{ customCommands: [acme], policy }}).exec({line!r});
        return [exitCode, stdout + stderr];
    """
    found_status, output = js(body)
    assert found_status == status and text in output, output


def test_each_fork_has_its_own_context(js):
    body = """
        const who = defineCommand("who", (args, ctx) => ({ stdout: ctx.context.name }));
        const bash = new Bash({ customCommands: [who], context: { name: "a" } }), twin = await bash.fork();
        const before = await twin.exec("who");
        twin.context = { name: "b" };
        return [before, await twin.exec("who"), await bash.exec("who")].map((result) => result.stdout);
    """
    assert js(body) == ["a", "b", "a"]


def test_a_tree_survives_the_trip_through_a_plugin(js):
    script = """f() { cat <<-E <<< "$(echo ${1:-a})" 3<&0; }
        \tkept
E
        for ((i = 0; i < 2; i++)); do [[ $i = 1 && ! -e x ]] && f | case a in a) cat ;; esac; done # note
        declare -a list=(a [3]=b); echo `echo ${list[3]}` $((i * 2))
    """
    body = f"""
        const script = {script!r}, same = {{ transform: async (context) => context }};
        const marks = {{ transform: async ({{ ast }}) => ({{ ast: [...ast, ...await parse("echo end")] }}) }};
        const untouched = await new Bash({{ transforms: [same] }}).transform(script);
        const deep = "echo " + "$(echo ".repeat(40) + ")".repeat(40);
        const bash = new Bash({{ transforms: [marks] }});
        return [untouched.script, (await bash.exec(script)).stdout, (await bash.exec(deep)).stdout];
    """
    assert js(body) == [script, Bash().exec(script).stdout + "end\n", "\nend\n"]


def test_request_hooks_and_fetch(js):
    body = """
        const sent = [], seen = [], text = (bytes) => new TextDecoder().decode(bytes);
        const bash = new Bash({
          network: { allowedUrlPrefixes: [{ url: "http://127.0.0.1:1/a", transform: [{ headers: { Key: "k" } }] }],
            allowedMethods: ["GET", "POST"] },
          async fetch(url, { method, headers, body }) {
            const path = new URL(url).pathname;
            sent.push([method, path, headers.get("Key"), headers.get("Mark"), text(body)].join(" "));
            if (path === "/a/broken") throw new Error("secret");
            const moved = { status: 302, headers: new Headers({ Location: "/b" }) };
            return path === "/a/moved" ? moved : { status: 200, headers: { "Content-Encoding": "gzip" }, body: "fine" };
          },
          hooks: {
            beforeRequest({ url, headers }) {
              if (url.endsWith("/no")) throw new Cancel("not there");
              seen.push(...headers.filter(([name]) => name === "Key"));
              return { headers: [...headers, ["Mark", "m"]] };
            },
            afterRequest: ({ url }) => (url.endsWith("/teapot") ? { status: 418, body: "tea" } : undefined),
          },
          env: { U: "http://127.0.0.1:1/a" },
        });
        const { stdout, stderr } = await bash.exec(`curl -s --compressed -d é $U; curl -sw ' %{http_code}' $U/teapot
          curl -sL $U/moved; curl -s $U/no; curl -sS $U/broken`);
        return [stdout, stderr.replaceAll("http://127.0.0.1:1", "").split("\\n"), sent, seen];
    """
    refused = "curl: (7) network access denied: "
    errors = [refused + "/b: not in the allowlist", refused + "/a/no: not there"]
    errors += ["curl: (7) /a/broken: the `fetch` function failed", ""]
    sent = ["POST /a k m é", "GET /a/teapot k m ", "GET /a/moved k m ", "GET /a/broken k m "]
    assert js(body) == ["finetea 418", errors, sent, []]


def test_snapshots_pass_between_python_and_javascript(js):
    bash = Bash(session=True)
    bash.exec("declare -A m=([k]=$'\\xff'); printf '\\0\\376' > f")
    body = f"""
        const bash = new Bash({{ session: true }});
        await bash.restore(JSON.parse({json.dumps(bash.snapshot())!r}));
        await bash.exec("m[j]=é; cp f g");
        return JSON.stringify(await bash.snapshot());
    """
    bash.restore(json.loads(js(body)))
    assert bash.exec("printf %s ${m[k]}${m[j]}; cat g").stdout_bytes == b"\xff\xc3\xa9\0\xfe"


def test_the_sandbox_streams_and_kills_a_detached_command(js):
    body = """
        const sandbox = await Sandbox.create({ cwd: "/app" });
        await sandbox.mkDir("/app/a/b", { recursive: true });
        await sandbox.writeFiles({ "a/b/job": { content: btoa("echo up; sleep 99"), encoding: "base64" } });
        const job = await sandbox.runCommand({ cmd: "bash", args: ["a/b/job"], detached: true });
        const logs = [];
        for await (const { type, data } of job.logs()) { logs.push([type, data]); await job.kill(); }
        return [logs[0], (await job.wait()).exitCode, await sandbox.readFile("a/b/job")];
    """
    assert js(body) == [["stdout", "up\n"], 130, "echo up; sleep 99"]


def test_every_command_loads_without_the_uncompiled_library(host, visit, run_module):
    script = r"""
        for path in /usr/bin/*; do $path --help; done > /dev/null 2>&1 < /dev/null
        TZ=Asia/Tokyo date -d @0 +%H; echo 'a: 1' | yq .a; echo 日本 | wc -L; printf '\xe9\n' | iconv -f cp1252
        echo b > .ignore; echo x | tee a > b; rg x; tar czf t.tgz a; tar tf t.tgz; sqlite3 :memory: 'select 2'
    """
    with visit(host.url + "blank.html") as page:
        result = run_module(page, f"return new Bash().exec({script!r})")
    assert (result["stdout"], result["stderr"]) == ("09\n1\n4\né\na:x\na\n2\n", "")
    assert [path.name for path in host.served if path.name.startswith("source.")] == []


@pytest.mark.parametrize(
    "script",
    [
        "f() { f; }; f",
        "f() { echo $(f); }; f",
        "x=x; echo $((x))",
        "eval \"$(printf '( %.0s' {1..5000})\"",
        "jq -n 'def f: 1 + f; f'",
        "printf '[%.0s' {1..100000} | jq .",
        "awk 'function f() { f() } BEGIN { f() }'",
    ],
)
def test_deep_recursion_leaves_the_runtime_alive(js, script):
    body = (
        f"const bash = new Bash(); return [(await bash.exec({script!r})).stderr, (await bash.exec('echo ok')).stdout]"
    )
    stderr, after = js(body)
    assert stderr and "internal error" not in stderr
    assert after == "ok\n"
