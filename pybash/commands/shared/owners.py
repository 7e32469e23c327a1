"""The users and groups of the simulated machine, by name and by number."""

from pybash.fs.layout import GROUPS, USERS


def user_name(uid: int) -> str:
    return USERS.get(uid) or str(uid)


def group_name(gid: int) -> str:
    return GROUPS.get(gid) or str(gid)


def find_id(text: str, known: dict[int, str]) -> int | None:
    """The number for a name in `USERS` or `GROUPS`, or for digits."""
    digits = text.removeprefix("+")
    if digits.isascii() and digits.isdigit() and len(digits) < 11:
        return int(digits)
    return next((number for number, name in known.items() if name == text), None)
