"""File modes, as chmod reads them and as ls shows them."""

import re
from stat import filemode

_WHO = {"u": 0o4700, "g": 0o2070, "o": 0o1007, "a": 0o7777}
_BITS = {"r": 0o444, "w": 0o222, "x": 0o111, "s": 0o6000, "t": 0o1000, "X": 0}
_SHIFTS = {"u": 6, "g": 3, "o": 0}
_SET_ID = 0o6000


def apply_mode(spec: str, mode: int, umask: int = 0, is_dir: bool = False) -> int:
    """The permission bits of `mode` after an octal or symbolic `spec`. Raises `ValueError`.

    `umask` holds back clauses that name nobody. A directory keeps its set-id bits unless `spec` mentions them.
    """
    mode &= 0o7777
    if re.fullmatch("0*[0-7]{1,4}", spec):
        return int(spec, 8) | (mode & _SET_ID if is_dir and len(spec) < 5 else 0)
    for clause in spec.split(","):
        match = re.fullmatch(
            r"([ugoa]*)((?:[-+=](?:[ugo]|[rwxXst]*))*?)([-+=](?:[ugo]|[rwxXst]*|0*[0-7]{1,4}))", clause
        )
        if not match or (match[1] and clause[-1].isdigit()):
            raise ValueError(f"invalid mode: ‘{spec}’")
        who = 0
        for letter in match[1]:
            who |= _WHO[letter]
        for operator, what in re.findall(r"([-+=])(\w*)", clause):
            if what.isdigit():
                bits, cleared = int(what, 8), 0o7777
            else:
                bits = _named_bits(what, mode, is_dir) & (who or ~umask)
                cleared = (who or 0o7777) & ~(_SET_ID if is_dir else 0)
            mode = mode & ~bits if operator == "-" else mode | bits if operator == "+" else mode & ~cleared | bits
    return mode


def _named_bits(what: str, mode: int, is_dir: bool) -> int:
    if what in _SHIFTS:
        return (mode >> _SHIFTS[what] & 7) * 0o111
    bits = sum(_BITS[letter] for letter in set(what))
    return bits | 0o111 if "X" in what and (is_dir or mode & 0o111) else bits


def mode_string(mode: int) -> str:
    """Such as `drwxr-xr-x`: the type, then the permissions."""
    return filemode(mode)
