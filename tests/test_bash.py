import asyncio
import threading

import pytest

from pybash import Bash


def test_each_exec_starts_afresh_and_shares_the_files():
    bash = Bash(files={"/data/a": "b\na\n"}, env={"A": "1"}, cwd="/work")
    assert bash.exec("v=1; f() { :; }; cd /data; sort a > b").exit_code == 0
    assert bash.exec('echo "$v|$A|$PWD"; type -t f; cat /data/b').stdout == "|1|/work\na\nb\n"


def test_result_has_both_streams_in_order_and_the_environment():
    result = Bash().exec(r"echo 1; echo 2 >&2; printf '\xff'; export B=2; exit 3")
    assert (result.output, result.stdout_bytes, result.stderr) == ("1\n2\n\ufffd", b"1\n\xff", "2\n")
    assert (result.exit_code, result.env["B"], result.limit) == (3, "2", None)


def test_options_of_one_call():
    bash = Bash(env={"A": "1"})
    assert bash.exec("cat; echo $A$B $PWD", stdin="in\n", env={"B": "2"}, cwd="/tmp").stdout == "in\n12 /tmp\n"
    assert bash.exec("echo $A$B", env={"B": "2"}, replace_env=True).stdout == "2\n"
    assert bash.exec("printf '<%s>' | cat; echo", args=["a b", "$(x)", "*"]).stdout == "<a b><$(x)><*>\n"


def test_listeners_get_whole_characters_as_they_come():
    pieces = []
    Bash().exec(r"printf 'a\xc3'; printf '\xa9'; echo no >&2", on_stdout=pieces.append)
    assert pieces == ["a", "é"]


def test_only_the_callers_mistakes_raise():
    with pytest.raises(FileNotFoundError):
        Bash().exec("true", cwd="/missing")
    with pytest.raises(ZeroDivisionError):
        Bash().exec("echo", on_stdout=lambda text: 1 / 0)
    bash = Bash()
    bash.exec("rm -r /home/user")
    assert bash.exec("echo alive").stdout == "alive\n"


def test_an_unknown_command_gets_a_suggestion_unless_errors_are_captured():
    result = Bash().exec("gerp x")
    assert (result.exit_code, result.stderr) == (127, "bash: line 1: gerp: command not found\nDid you mean: grep?\n")
    assert Bash().exec("gerp x 2>&1").stdout == "bash: line 1: gerp: command not found\n"


@pytest.mark.parametrize("script", ["echo a\r\n\r\n", "if true; then\r\n:\r\nfi\r\n"])
def test_errors_name_windows_line_ends(script):
    assert "carriage return" in Bash().exec(script).stderr


@pytest.mark.host_only
def test_exec_async_lets_the_loop_run():
    async def main():
        bash = Bash()
        busy = asyncio.create_task(bash.exec_async("until [ -e stop ]; do :; done; echo stopped"))
        await asyncio.sleep(0.02)
        bash.fs.write_text("/home/user/stop", "")
        return await busy

    assert asyncio.run(main()).stdout == "stopped\n"


@pytest.mark.host_only
@pytest.mark.parametrize("script", ["while :; do :; done", "sleep 20"])
def test_cancel_from_another_thread(script):
    bash = Bash()
    threading.Timer(0.1, bash.cancel).start()
    assert bash.exec(script).exit_code == 130
