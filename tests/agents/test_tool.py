from pybash import Bash, BashTool, Limits, MountableFs, OverlayFs, Policy


def test_the_prompt_describes_this_sandbox(tmp_path):
    def deploy(ctx, *, target: str):
        """Ship it."""

    fs = MountableFs().mount("/src", OverlayFs(tmp_path, read_only=True))
    tool = BashTool(Bash(fs=fs, commands=[deploy], policy=Policy(deny=["tar"]), limits=Limits(timeout=5)))
    words = tool.system_prompt.split()
    assert ("deploy" in words, "tar" in words) == (True, False)
    for fact in ("/src holds real files, and is read-only", "after 5 seconds", "Only files last", "--target"):
        assert fact in tool.help
    assert tool.openai()["function"]["parameters"] == tool.anthropic()["input_schema"] == tool.input_schema


def test_long_output_is_cut_in_the_middle_and_errors_still_show():
    text = BashTool(max_output=8).run("seq 1000; echo oops >&2; exit 2")
    assert text == "1\n2\n\n[... 3885 characters left out ...]\n000\n[stderr]\noops\n[exit status 2]"
