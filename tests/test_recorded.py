import pytest

from pybash import Bash
from pybash.compiler import plan
from tests import recorded

SHELL_FILES = {path.stem for path in recorded.FILES if "commands" not in path.parts}
CASES = [
    pytest.param(script, results.get(name), id=f"{path.stem}: {name}")
    for path in recorded.FILES
    if path.parent.name != "guests"  # test_guests.py runs those
    for results in [recorded.expected(path)]
    for name, script in recorded.cases(path).items()
]


@pytest.mark.parametrize(("script", "expected"), CASES)
def test_matches_real_bash(script, expected):
    result = Bash(git="git " in script).exec(script)
    stdout = result.stdout_bytes.decode("utf-8", "backslashreplace")
    assert {"stdout": stdout, "status": result.exit_code} == expected, result.stderr


@pytest.mark.parametrize(("script", "expected"), [case for case in CASES if case.id.partition(":")[0] in SHELL_FILES])
def test_the_fast_form_of_generated_code_matches_too(script, expected, monkeypatch):
    monkeypatch.setattr(plan, "HOT_AFTER", 0)
    test_matches_real_bash(script, expected)
