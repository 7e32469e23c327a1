import pytest

from pybash import Bash
from tests import recorded

CASES = [
    pytest.param(script, results.get(name), id=f"{path.stem}: {name}")
    for path in recorded.FILES
    for results in [recorded.expected(path)]
    for name, script in recorded.cases(path).items()
]


@pytest.mark.parametrize(("script", "expected"), CASES)
def test_matches_real_bash(script, expected):
    result = Bash().exec(script)
    stdout = result.stdout_bytes.decode("utf-8", "backslashreplace")
    assert {"stdout": stdout, "status": result.exit_code} == expected, result.stderr
