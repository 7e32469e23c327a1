from playwright.sync_api import expect


def test_the_blocks_of_a_mkdocs_page_run_on_one_runtime_that_loads_late(host, visit):
    with visit(host.url + "docs/index.html") as page:
        first, second = page.locator("pybash-demo").nth(0), page.locator("pybash-demo").nth(1)
        expect(second).to_be_visible()
        assert [path for path in host.served if "pybash-runtime" in path.parts or path.name == "pybash.js"] == []
        first.get_by_role("button", name="Run").click()
        expect(first.locator("pre")).to_contain_text("3 pear")
        second.get_by_role("textbox").fill("")
        second.get_by_role("textbox").press_sequentially('echo "<b>$(head -n1 basket)</b>"; while :; do :; done')
        page.keyboard.press("Control+Enter")
        expect(second.locator("pre")).to_have_text("<b>pear</b>")
        second.get_by_role("button", name="Stop").click()
        expect(second.get_by_role("status")).to_have_text("Exit status 130")
        assert sum("pybash" in worker.url for worker in page.workers) == 1


def test_a_plain_page_chooses_its_blocks_and_sessions(host, visit):
    html = """<!doctype html><script src="pybash-demo.js" data-blocks=".try"></script>
        <pre class="try">x=1; echo "[$x]"</pre> <pre class="language-bash">ls</pre>
        <pybash-demo session="other">echo "[$x]"</pybash-demo>"""
    host.pages["plain.html"] = 200, html.encode()
    host.policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"
    with visit(host.url + "plain.html") as page:
        for demo, output in zip(page.locator("pybash-demo").all(), ["[1]", "[]"], strict=True):
            demo.get_by_role("button", name="Run").click()
            expect(demo.locator("pre")).to_have_text(output)
