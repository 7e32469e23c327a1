from pytest_pyodide import run_in_pyodide


@run_in_pyodide(packages=["pybash-sandbox"])
async def test_the_wheel_runs_scripts_in_pyodide(selenium):
    from pybash import Bash

    bash = Bash(files={"/data/a": "b\na\n"})
    assert bash.exec("sort /data/a | head -1").stdout == "a\n"
    assert (await bash.exec_async("sleep 0.01; echo $((2 ** 40))")).stdout == "1099511627776\n"
    assert bash.exec("f() { f; }; f").limit == "call_depth"
