"""Commands that filter text."""

COMMANDS: dict[str, str] = {
    "cut": "cut",
    "head": "head",
    "od": "od",
    "sort": "sort",
    "tac": "tac",
    "tail": "tail",
    "tee": "tee",
    "tr": "tr",
    "uniq": "uniq",
    "wc": "wc",
}
