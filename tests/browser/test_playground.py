import json

import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def page(host, visit):
    with visit(host.url) as page:
        expect(page.locator("#status")).to_have_text("Ready")
        yield page


def screen(page):
    return expect(page.locator(".xterm-rows"))


def enter(page, keys, shown):
    for key in keys:
        (page.keyboard.press("Tab") if key == "\t" else page.keyboard.type(key))
    screen(page).to_contain_text(shown)


def test_the_terminal_has_state_history_completion_interrupts_and_colour(page):
    enter(page, "n=20; cd da\t\n", "~/data $")
    enter(page, "echo got$((++n))\n", "got21")
    page.keyboard.press("ArrowUp")
    enter(page, "\n", "got22")
    enter(page, "sha256s\tsal\t", "sha256sum sales.csv")
    page.keyboard.press("Control+u")
    enter(page, "for i in 1 2\ndo printf x$i; done\n", "x1x2")
    enter(page, "echo busy$n; while :; do :; done\n", "busy22")
    page.keyboard.press("Control+c")
    enter(page, "printf '\\e[31m%s\\e[0m\\n' red$n\n", "red22")
    expect(page.locator(".xterm-rows .xterm-fg-1")).to_have_text("red22")
    page.keyboard.press("Tab")
    expect(page.locator("#examples")).to_be_focused()


def test_every_example_runs(page):
    names = page.locator("#examples option:not([hidden])").all_text_contents()
    assert len(names) > 3
    for name in names:
        page.select_option("#examples", name)
        page.evaluate("document.getElementById('status').textContent = ''")
        page.press("#script", "Control+Enter")
        expect(page.locator("#status")).to_contain_text("Exit status")
        assert page.text_content("#status") == "Exit status 0", name


def test_files_are_uploaded_viewed_and_downloaded_and_stay_text(page):
    content = MARKUP.encode() + b"\xff"
    page.set_input_files("#picker", {"name": MARKUP, "mimeType": "text/html", "buffer": content})
    page.get_by_role("button", name=MARKUP).click()
    expect(page.locator("#viewer-text")).to_contain_text(MARKUP)
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.path().read_bytes() == content
    page.keyboard.press("Escape")

    make = "() => { const data = new DataTransfer(); data.items.add(new File(['dropped'], 'README.md')); return data; }"
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(make)})
    expect(page.get_by_role("button", name="README-2.md")).to_be_visible()
    page.click("#terminal")
    enter(page, "cat README-2.md '<'*\n", "dropped" + MARKUP)
    assert page.locator("img").count() == 0


def test_a_link_restores_a_script_without_running_it(page):
    script = f"touch ran # é & {MARKUP} +%20\n"
    page.fill("#script", script)
    page.click("#share")
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("#status")).to_have_text("Ready")
    assert other.input_value("#script") == script
    other.click("#terminal")
    enter(other, "ls ran\n", "No such file")


def test_the_scripted_agent_is_labelled_and_really_runs(page):
    page.click("#agent-scripted")
    expect(page.locator("#agent-log .notice")).to_contain_text("No model is involved")
    expect(page.locator("#agent-log .answer")).to_contain_text("/api/orders fails most")
    expect(page.get_by_role("button", name="report.txt")).to_be_visible()


def test_the_agent_uses_the_visitors_endpoint(page, host):
    def model(route):
        assert route.request.headers["authorization"] == "Bearer key"
        last = route.request.post_data_json["messages"][-1]
        call = {
            "id": "1",
            "function": {"name": "bash", "arguments": json.dumps({"command": f"echo '{MARKUP}' $((6*7))"})},
        }
        message = {"content": last["content"]} if last["role"] == "tool" else {"tool_calls": [call]}
        route.fulfill(json={"choices": [{"message": {"role": "assistant", **message}}]})

    page.route("**/chat", model)
    page.get_by_text("Use your own model").click()
    for name, value in {"url": host.url + "chat", "model": "any", "key": "key"}.items():
        page.fill(f"[name={name}]", value)
    page.get_by_role("button", name="Ask").click()
    expect(page.locator("#agent-log .answer")).to_contain_text(f"{MARKUP} 42")
    assert page.locator("img").count() == 0


def test_it_fits_a_phone_in_dark_and_light(host, visit):
    phone = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
    with visit(host.url, color_scheme="dark", **phone) as page:
        page.tap("#run")
        screen(page).to_contain_text("/api/orders")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        red = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"
        assert page.evaluate(red) < 50
        page.tap("#theme")
        assert page.evaluate(red) > 200
