"""Linux's signal numbers and default actions."""

_CLASSIC = (
    "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU "
    "URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS"
)
_REAL_TIME = ["RTMIN", *(f"RTMIN+{n}" for n in range(1, 16)), *(f"RTMAX-{n}" for n in range(14, 0, -1)), "RTMAX"]

NAMES = dict(enumerate(_CLASSIC.split(), 1)) | dict(enumerate(_REAL_TIME, 34))
NUMBERS = {name: number for number, name in NAMES.items()}
HUP, INT, QUIT, KILL, PIPE, TERM, CHLD, CONT, STOP = 1, 2, 3, 9, 13, 15, 17, 18, 19
HARMLESS = {CHLD, CONT, NUMBERS["URG"], NUMBERS["WINCH"]}
STOPPING = {STOP, NUMBERS["TSTP"], NUMBERS["TTIN"], NUMBERS["TTOU"]}
_DESCRIPTIONS = {
    "HUP": "Hangup",
    "INT": "Interrupt",
    "ILL": "Illegal instruction",
    "ABRT": "Aborted",
    "FPE": "Floating point exception",
    "KILL": "Killed",
    "USR1": "User defined signal 1",
    "SEGV": "Segmentation fault",
    "USR2": "User defined signal 2",
    "PIPE": "Broken pipe",
    "ALRM": "Alarm clock",
    "TERM": "Terminated",
}


def describe(signal: int) -> str:
    name = NAMES.get(signal, f"Signal {signal}")
    return _DESCRIPTIONS.get(name) or name.capitalize()


class Killed(BaseException):
    """Unwinds a process that a signal has ended."""

    def __init__(self, signal: int) -> None:
        self.signal = signal


def parse_signal(spec: str) -> int | None:
    """The number of `15`, `term` or `SIGTERM`; 0 is allowed."""
    if spec.isascii() and spec.isdigit():
        return int(spec) if len(spec) < 9 and int(spec) <= max(NAMES) else None
    return NUMBERS.get(spec.upper().removeprefix("SIG"))
