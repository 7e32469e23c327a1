from pytest_pyodide import run_in_pyodide

from pybash import __version__


@run_in_pyodide(packages=["micropip", "pytest"])
async def install_and_run(selenium, url):
    import micropip
    import pytest

    await micropip.install(url)
    from pybash import Bash

    bash = Bash(files={"/data/a": "b\na\n"})
    assert bash.exec("sort /data/a | head -1").stdout == "a\n"
    assert (await bash.exec_async("sleep 0.01; echo $((2 ** 40))")).stdout == "1099511627776\n"
    assert bash.exec("f() { f; }; f").limit == "call_depth"
    assert bash.exec("TZ=Asia/Tokyo date -d @0 +%H").stdout == "09\n"
    with pytest.raises(ImportError, match="needs the npm package"):
        Bash(python=True)


def test_a_page_with_its_own_pyodide_installs_the_wheel(selenium):
    install_and_run(selenium, f"{selenium.base_url}/pybash_sandbox-{__version__}-py3-none-any.whl")


def test_memory_stays_flat_in_the_browser(selenium):
    test_a_page_with_its_own_pyodide_installs_the_wheel(selenium)
    selenium.set_script_timeout(300)
    check_memory(selenium)


@run_in_pyodide
def check_memory(selenium):
    import gc

    import pyodide_js

    from pybash import Bash

    shared = Bash()

    def memory_after(calls):
        for n in range(calls):
            for bash in (shared, Bash()) if n % 10 == 0 else (shared,):
                assert bash.exec(f"v=$(echo {n}); echo $v > f; rm f; echo $v").stdout == f"{n}\n"
        gc.collect()
        return pyodide_js._module.HEAPU8.length, len(gc.get_objects())

    heap, objects = memory_after(1000)
    later_heap, later_objects = memory_after(10_000)
    assert (later_heap, later_objects - objects < 500) == (heap, True)
