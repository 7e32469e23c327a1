import asyncio
import contextvars
import itertools
import pickle
import time
from typing import Annotated, Literal

import pytest

from pybash import Bash, Cancel, CustomCommand, Flags, Hooks, Policy, Sandbox, Tool
from pybash.transform import Tee, collect_commands, transform

USER = contextvars.ContextVar("user")


def shout(ctx):
    """Print the input in capitals."""
    for line in ctx.stdin:
        ctx.stdout.write(line.upper())


def count(ctx):
    for number in itertools.count():
        yield f"{number}\n"


def report(ctx):
    ctx.fs.write_text("out/file", ctx.exec("rev", stdin=ctx.args[0]).stdout)
    return f"{ctx.fs.read_text('out/file')} {ctx.cwd} {ctx.env['V']} {ctx.context} {USER.get()}\n"


async def report_async(ctx):
    await asyncio.sleep(0)
    await ctx.fs.write_text("out/file", (await ctx.exec("rev", stdin=ctx.args[0])).stdout)
    yield f"{await ctx.fs.read_text('out/file')} {ctx.cwd} {ctx.env['V']} {ctx.context} {USER.get()}\n"


def test_custom_commands_work_in_pipes_and_under_other_commands():
    bash = Bash(commands=[CustomCommand(shout, aliases=["yell"])])
    assert bash.exec("echo a | shout | yell; echo b | env shout; shout() { echo f; }; shout").output == "A\nB\nf\n"
    assert bash.exec("seq 99999 | shout | yell | shout | wc -l").output == "99999\n"
    assert "Print the input in capitals." in bash.exec("shout --help").stdout
    assert pickle.loads(pickle.dumps(bash)).exec("yell <<< c").stdout == "C\n"


@pytest.mark.host_only
def test_an_endless_custom_command_streams_and_stops():
    assert Bash(commands=[count]).exec("count | head -2; echo ${PIPESTATUS[0]}").output == "0\n1\n141\n"
    assert Bash(commands={"nap": lambda ctx: time.sleep(2)}).exec("nap", timeout=0.05).limit == "timeout"


@pytest.mark.host_only
@pytest.mark.parametrize("function", [report, report_async])
@pytest.mark.parametrize("run", [Bash.exec, lambda bash, script: asyncio.run(bash.exec_async(script))])
def test_the_context(function, run):
    bash = Bash(commands={"report": function}, context="old")
    bash.context = "new"
    USER.set("ada")
    assert run(bash, "cd /tmp; V=1 report -xy").output == "yx- /tmp 1 new ada\n"


def test_an_exception_is_a_failed_command():
    assert Bash(commands={"bad": lambda ctx: 1 // 0}).exec("bad; echo $?").output.endswith("by zero\n1\n")
    with pytest.raises(ValueError, match="cannot replace"):
        Bash(commands={"cd": shout})


@pytest.fixture
def acme():
    tool = Tool("acme", "Our service.")

    @tool.group("pr", "Pull requests.").command
    def review(
        ctx,
        *titles: str,
        report: Annotated[int, "-r", "which report"],
        verdict: Literal["pass", "fail"] = "pass",
        dry_run: bool = False,
    ):
        """Review one."""
        return f"{titles} {report + 1} {verdict} {dry_run}\n"

    return tool


@pytest.mark.parametrize(
    ("line", "status", "text"),
    [
        ("pr review --report 42", 0, "() 43 pass False"),
        ("pr review a -r1 --verdict=fail --dry-run b", 0, "('a', 'b') 2 fail True"),
        ("pr review", 2, "acme pr review: option '--report' is required"),
        ("pr review -r x", 2, "invalid argument ‘x’ for ‘--report’"),
        ("pr review -r 1 --verdict maybe", 2, "Valid arguments are"),
        ("pr reveiw", 2, "did you mean 'review'?"),
        ("", 2, "missing command"),
        ("--help", 0, "Pull requests."),
        ("pr review --help", 0, "which report (required)"),
    ],
)
def test_tools(acme, line, status, text):
    result = Bash(commands=[acme]).exec("acme " + line)
    assert (result.exit_code, text in result.output) == (status, True), result.output


def test_a_tool_describes_itself(acme):
    schema = acme.describe()["commands"][0]["commands"][0]["schema"]
    assert (schema["required"], schema["properties"]["verdict"]["enum"]) == (["report"], ["pass", "fail"])
    assert "- `acme pr review [OPTION]... [TITLES]...`: Review one." in acme.markdown()


def test_hooks_observe_rewrite_and_cancel():
    seen = []

    def before_command(argv):
        if argv[0] == "rm":
            raise Cancel("not today")
        return ["echo", "rewritten"] if argv[0] == "date" else None

    hooks = Hooks(
        before_exec=lambda script: script.replace("NAME", "f"),
        before_command=before_command,
        after_command=lambda argv, status: seen.append((argv[0], status)),
        on_error=lambda result: seen.append("error"),
        on_exit=seen.append,
    )
    result = Bash(hooks=hooks).exec("date; echo NAME | xargs rm")
    assert result.output == "rewritten\nrm: not today\n"
    assert seen == [("echo", 0), ("echo", 0), ("xargs", 123), 123, "error"]


POLICY = Policy(
    deny=["tee", "umask"],
    flags={
        "rm": Flags(deny_combinations=[["-r", "-f"]]),
        "sed": Flags(deny=["--in-place"]),
        "head": Flags(allow=["-n"], values={"-n": "[0-9]"}),
        "find": Flags(deny=["-delete"]),
        "grep": Flags(allow_combinations=[["-i", "-c"]]),
        "acme": Flags(deny=["dry-run"]),
    },
)


@pytest.mark.parametrize(
    "script",
    [
        *("tee f", "/bin/tee f", "cp /bin/tee t; ./t f", "eval 't''ee f'", "xargs tee <<< f", "env tee f"),
        *("find f -exec tee {} ';'", "awk 'BEGIN { system(\"tee f\") }'", "bash -c 'builtin umask'"),
        *(
            "rm -fR f",
            "rm f --rec --force",
            "sed -ni p f",
            "sed --in p f",
            "head -c1 f",
            "head --lines=10 f",
            "head -10 f",
        ),
        *("find f -delete", "egrep -iv x f", "acme pr review -r 1 --dry"),
    ],
)
def test_no_spelling_gets_round_the_policy(script, acme):
    bash = Bash(files={"f": "kept"}, policy=POLICY, commands=[acme])
    assert "refused by policy" in bash.exec(script).stderr
    assert bash.fs.read_text("/home/user/f") == "kept"


def test_what_a_policy_allows_runs():
    assert Bash(policy=POLICY).exec("seq 9 | head -n 2 | grep -ci 1; rm -r -- -f 2>/dev/null").output == "1\n"
    only = Bash(policy=Policy.from_json({"mode": "whitelist", "commands": {"allow": ["ls", "cat"], "deny": ["cat"]}}))
    assert [only.exec(script).exit_code for script in ("cd /; ls", "cat", "wc")] == [0, 126, 126]
    with pytest.raises(ValueError, match="unknown key 'denny'"):
        Policy.from_json({"commands": {"denny": []}})


def test_transforms():
    assert transform("a | b $(c `d`)\ncat <<E\n$(e)\nE", [collect_commands]).metadata == {
        "commands": ["a", "b", "c", "cat", "d", "e"]
    }
    bash = Bash(hooks=Hooks(transforms=[Tee("/logs")]))
    result = bash.exec("cd /tmp; seq 3 | grep 9; echo $? $PWD")
    assert result.output == "1 /tmp\n"
    assert [bash.fs.read_text(file["path"]) for file in result.metadata["tee_files"]] == ["1\n2\n3\n", "", "1 /tmp\n"]


def test_sandbox():
    with Sandbox.create(cwd="/app") as sandbox:
        sandbox.write_files({"in": "b\na\n"})
        sandbox.mkdir("out/deep")
        assert sandbox.run_command("sort", ["in", "-o", "out/deep/sorted"]).exit_code == 0
        assert sandbox.read_file("out/deep/sorted") == "a\nb\n"
    with pytest.raises(RuntimeError, match="stopped"):
        sandbox.run_command("true")


def test_an_operand_can_be_a_list():
    def total(ctx, label="sum", numbers: list[int] | None = None):
        return f"{label} {numbers}\n"

    assert Bash(commands=[total]).exec("total; total n 1 2").stdout == "sum None\nn [1, 2]\n"


@pytest.mark.parametrize("depth", [190, 3000])
def test_a_script_too_deep_for_a_plugin_meets_a_limit(depth):
    script = "if :; then : | " * depth + ":" + "; fi" * depth
    assert Bash(hooks=Hooks(transforms=[Tee("/tmp")])).exec(script).limit == "nesting"


@pytest.mark.parametrize(("denied", "script"), [("gawk", "awk 1"), ("sh", "bash -c :"), ("gzip", "gunzip -z")])
def test_a_denial_covers_the_other_names_of_a_program(denied, script):
    assert Bash(policy=Policy(deny=[denied])).exec(script).exit_code == 126


def test_a_boolean_operand_is_true_or_false():
    def switch(ctx, on: bool, *, level: Annotated[int, "-l"] | None = None):
        return f"{on!r} {level}\n"

    result = Bash(commands=[switch]).exec("switch false -l 2; switch maybe")
    assert (result.stdout, result.exit_code) == ("False 2\n", 2)
