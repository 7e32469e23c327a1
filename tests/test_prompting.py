import pytest

from pybash import Bash
from pybash.prompting import WordCompleter


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("ls a", ["a\\ b/"]),
        ("ls a\\ b/", ["a\\ b/c"]),
        ("cd /; ls ~/a", ["~/a\\ b/"]),
        ("ls n", ["$'n\\nl'"]),
        ("ls .h", [".hidden"]),
        ("ls none", []),
        ("ls *", []),
        ("echo $HOM", ["$HOME"]),
        ("ls | sha256s", ["sha256sum"]),
    ],
)
def test_completion_leaves_the_session_alone(line, words):
    bash = Bash(session=True, files={"a b/c": "", "n\nl": "", ".hidden": ""})
    bash.exec("path=mine; false")
    completer = WordCompleter(line)
    assert completer.words(bash.exec(completer.script, aside=True).stdout) == words
    assert bash.exec("echo $? $path").stdout == "1 mine\n"
