from tests.programs import serving


def test_the_servers_page_runs_a_command(playwright_browsers):
    with serving("wc", "sort", "--host-command", "true") as (link, _):
        page = playwright_browsers["chrome"].new_page()
        page.goto(link)
        page.get_by_role("tab", name="sort").click()
        page.get_by_label("Standard input").fill("<b>a</b>\nz\n")
        page.get_by_text("Flags", exact=True).click()
        page.locator("[name=reverse]").check()
        page.get_by_role("button", name="Run").click()
        page.get_by_text("Exit status 0").wait_for()
        assert page.locator("pre").first.inner_text() == "z\n<b>a</b>\n"
        page.close()
