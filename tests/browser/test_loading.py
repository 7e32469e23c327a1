"""Starting, failing to start, and what lasts across a reload."""

import gzip

import pytest

ATTEMPT = "return new Bash().exec('echo {} | jq .').then((result) => result.stdout, (error) => error.message)"


def test_the_first_script_needs_under_six_megabytes_and_reports_progress(host, visit, run_module):
    body = """
        const steps = [];
        const bash = new Bash({ onProgress: ({ loaded, total }) => steps.push(loaded / total) });
        return [(await bash.exec("echo hi | cat")).stdout, steps, crossOriginIsolated];
    """
    with visit(host.url + "blank.html") as page:
        stdout, steps, isolated = run_module(page, body)
    assert (stdout, isolated) == ("hi\n", False)
    assert steps == sorted(steps) and steps[0] < steps[-1] == 1
    files = [path for path in host.served if path.is_file()]
    assert sorted(path.suffix for path in files) == [".bin", ".js", ".js", ".wasm"]
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) < 6_000_000


@pytest.mark.parametrize("name", ["worker.", "pyodide.asm.wasm", "boot.", "commands-jq."])
@pytest.mark.parametrize("status", [404, 200])
def test_a_failed_download_rejects_and_can_be_tried_again(host, visit, run_module, name, status):
    host.pages[name] = status, b"<!doctype html>The front page"
    with visit(host.url + "blank.html") as page:
        message = run_module(page, ATTEMPT)
        assert "could not load" in message and name in message
        if status == 404:
            del host.pages[name]
            assert run_module(page, ATTEMPT) == "{}\n"


def test_a_policy_without_webassembly_is_named(host, visit, run_module):
    host.policy = "script-src 'self'"
    with visit(host.url + "blank.html") as page:
        assert "'wasm-unsafe-eval'" in run_module(page, ATTEMPT)


def test_a_dead_runtime_rejects_and_the_next_shell_starts_another(host, visit, run_module):
    with visit(host.url + "blank.html") as page:
        run_module(page, "await (window.bash = new Bash()).ready; window.waiting = bash.exec('sleep 99').catch(String)")
        page.workers[0].evaluate("setTimeout(() => { throw new Error('broken'); })")
        assert "the pybash runtime failed" in page.evaluate("waiting")
        assert "broken" in page.evaluate("bash.exec('').catch(String)")
        assert run_module(page, ATTEMPT) == "{}\n"


def test_a_persistent_shell_survives_a_reload_and_is_held_by_one_tab(host, visit, run_module):
    opening = "const bash = new Bash({ session: true, persist: 'mine', files: { seed: 'new' } });"
    with visit(host.url + "blank.html") as page:
        changes = "await bash.exec('rm seed; cd /tmp; x=1; f() { echo $x $PWD; }'); await bash.fs.writeFile('/b', 'b');"
        run_module(page, opening + changes)
        page.reload()
        assert run_module(page, opening + "return (await bash.exec('f; cat /b; ls ~')).stdout") == "1 /tmp\nb"
        other = page.context.new_page()
        other.goto(page.url)
        assert "in use" in run_module(other, opening + "return bash.ready.catch(String)")
        page.close()
        assert "session" in run_module(other, "return new Bash({ persist: 'mine' }).ready.catch(String)")
        assert run_module(other, opening + "return bash.fs.readFile('/b')") == "b"
