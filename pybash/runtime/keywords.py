"""What `select` and `time` do."""

import re
from time import monotonic, process_time

from pybash.runtime.shell import Shell

_DEFAULT_TIMES = "\nreal\t%3lR\nuser\t%3lU\nsys\t%3lS"
_PORTABLE_TIMES = "real %2R\nuser %2U\nsys %2S"


async def choose(sh: Shell, words: list[str], first: bool) -> str | None:
    """Ask for one of `words` by number. Any other answer gives "", and the end of the input None."""
    read = sh.builtins["read"]
    assert read is not None
    menu = "".join(f"{number:{len(str(len(words)))}}) {word}\n" for number, word in enumerate(words, 1))
    reply = "" if first else sh.setting("REPLY")
    while words:
        prompt = sh.setting("PS3")
        sh.tell(("" if reply else menu) + ("#? " if prompt is None else prompt))
        outcome = read(sh, ["read"])
        if outcome if isinstance(outcome, int) else await outcome:
            sh.tell("\n", 1)
            sh.status = 1
            break
        if reply := sh.setting("REPLY"):
            number = int(reply) if re.fullmatch(r"\s*[0-9]{1,9}\s*", reply) else 0
            return words[number - 1] if 0 < number <= len(words) else ""
    return None


def stopwatch() -> tuple[float, float]:
    return monotonic(), process_time()


def report_time(sh: Shell, started: tuple[float, float], portable: bool) -> None:
    real, user = (now - then for now, then in zip(stopwatch(), started, strict=True))

    def field(found: re.Match[str]) -> str:
        digits, long, letter = min(int(found[1] or 3), 3), found[2], found[3]
        if letter in "%P":
            return "%" if letter == "%" else f"{100 * user / real if real else 0:.2f}"
        seconds = int({"R": real, "U": user, "S": 0}[letter] * 10**digits) / 10**digits
        return f"{int(seconds // 60)}m{seconds % 60:.{digits}f}s" if long else f"{seconds:.{digits}f}"

    layout = _PORTABLE_TIMES if portable else sh.setting("TIMEFORMAT")
    if layout != "":
        sh.tell(re.sub(r"%([0-9]?)(l?)([RUSP%])", field, layout or _DEFAULT_TIMES) + "\n")
