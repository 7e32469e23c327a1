def with_shell(page, body):
    return page.evaluate(f"async () => {{ const {{ Bash }} = await import('./pybash.js'); {body} }}")


def test_a_page_writes_a_file_runs_a_script_and_reads_the_result(page):
    body = r"""
        const bash = new Bash({ env: { SUFFIX: "sorted" } });
        await bash.fs.writeFile("/data/names", "zoë\nada\n");
        const { exitCode } = await bash.exec("sort /data/names > /data/names.$SUFFIX");
        return [exitCode, await bash.fs.readFile("/data/names.sorted")];
    """
    assert with_shell(page, body) == [0, "ada\nzoë\n"]


def test_abort_stops_a_busy_loop_and_keeps_the_files(page):
    body = """
        const bash = new Bash();
        await bash.ready;
        const stopped = await bash.exec("echo kept > f; while :; do :; done", { signal: AbortSignal.timeout(500) });
        return [stopped.exitCode, (await bash.exec("cat f")).stdout];
    """
    assert with_shell(page, body) == [130, "kept\n"]


def test_a_missing_file_rejects(page):
    body = "return new Bash().fs.readFile('/none').catch((error) => error.message);"
    assert with_shell(page, body) == "ENOENT: No such file or directory, '/none'"


def test_the_playground_shows_output_as_text(page):
    page.fill("#script", "echo '<b>bold</b>'; exit 3")
    page.click("button")
    page.get_by_text("Exit status 3").wait_for()
    assert page.inner_text("#stdout") == "<b>bold</b>\n"
