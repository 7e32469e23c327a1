"""bc's grammar. A node is a tuple that begins with its kind."""

import re
from typing import Any

from pybash.limits import LimitExceeded

Node = tuple[Any, ...]

_TOKEN = re.compile(
    r"""(?s)[ \t\r]+|\\\n|\#[^\n]*|/\*.*?\*/|("[^"]*"|(?:[0-9A-Z]|\\\n)*\.(?:[0-9A-Z]|\\\n)*|(?:[0-9A-Z]|\\\n)+"""
    r"|[a-z][a-z0-9_]*|[-+*/%^=<>!]=|\+\+|--|&&|\|\||/\*|.)"
)
_NUMBER_STARTS = set("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ.")
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_LEVELS = {"||": 1, "&&": 2, **dict.fromkeys(_COMPARISONS, 4), "+": 6, "-": 6, "*": 7, "/": 7, "%": 7, "^": 8}
_NOT, _ASSIGNMENT, _NEGATION = 3, 5, 9
_KEYWORDS = {"if", "else", "while", "for", "break", "continue", "return", "define", "auto", "print", "quit", "halt"}
_ESCAPES = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "q": '"', "\\": "\\"}


class BadSyntax(Exception):  # noqa: N818
    """The argument says whether more input might have mended it."""


class Quit(Exception):  # noqa: N818
    """`quit` was read, or `halt` was run."""


class Parser:
    def __init__(self, text: str, nesting: int) -> None:
        self.tokens: list[str] = list(filter(None, _TOKEN.findall(text)))[::-1]
        self.nesting = nesting

    def peek(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.tokens.pop())

    def _expect(self, token: str) -> None:
        if not self.accept(token):
            raise self._bad()

    def _bad(self) -> BadSyntax:
        return BadSyntax(self.peek() in ("", '"', "/*"))

    def _skip_newlines(self) -> None:
        while self.accept("\n"):
            pass

    def _name(self) -> str:
        if not self.peek()[:1].islower() or not self.peek().isascii() or self.peek() in _KEYWORDS:
            raise self._bad()
        return self.tokens.pop()

    def _names(self) -> list[str]:
        """An array's ends with [, and a parameter that takes one by reference begins with *."""
        names: list[str] = []
        while not names or self.accept(","):
            names.append("*" * self.accept("*") + self._name())
            if self.accept("["):
                self._expect("]")
                names[-1] += "["
        return names

    def statements(self, end: str, depth: int = 0) -> Node:
        body = []
        while not self.accept(end):
            if not (self.accept(";") or self.accept("\n")):
                body.append(self._statement(depth + 1))
                if self.peek() not in (";", "\n", end) and body[-1][0] != "define":
                    raise self._bad()
        return "block", body

    def _statement(self, depth: int) -> Node:
        if depth > self.nesting:
            raise LimitExceeded("nesting")
        word = self.peek()
        if word not in _KEYWORDS and word != "{" and not (word.startswith('"') and len(word) > 1):
            node = self._expression(0, depth)
            return "discard" if node[0] == "assign" else "show", node
        self.tokens.pop()
        if word == "{":
            return self.statements("}", depth)
        if word in ("break", "continue", "halt"):
            return (word,)
        if word == "quit":
            raise Quit
        if word == "return":
            if self.tokens[-2:] == [")", "("]:
                del self.tokens[-2:]
            return word, self._optional((";", "\n", "}", "else"), depth)
        if word == "print":
            items = [self._printed(depth)]
            while self.accept(","):
                items.append(self._printed(depth))
            return word, items
        if word == "define":
            return self._definition(depth)
        if word in ("else", "auto"):
            raise BadSyntax(False)
        return self._control(word, depth) if word in _KEYWORDS else ("print", [word[1:-1]])

    def _printed(self, depth: int) -> Node | str:
        if self.peek().startswith('"') and len(self.peek()) > 1:
            return re.sub(r"\\(.?)", lambda match: _ESCAPES.get(match[1], ""), self.tokens.pop()[1:-1])
        return self._expression(0, depth)

    def _optional(self, ends: tuple[str, ...], depth: int) -> Node | None:
        return None if self.peek() in ends else self._expression(0, depth)

    def _control(self, word: str, depth: int) -> Node:
        self._expect("(")
        start = step = None
        if word == "for":
            start = self._optional((";",), depth)
            self._expect(";")
            condition = self._optional((";",), depth)
            self._expect(";")
            step = self._optional((")",), depth)
        else:
            condition = self._expression(0, depth)
        self._expect(")")
        self._skip_newlines()
        body = ("block", []) if self.peek() == ";" else self._statement(depth + 1)
        if word != "if":
            return "loop", start, condition, step, body
        if not self.accept("else"):
            return word, condition, body, ("block", [])
        self._skip_newlines()
        return word, condition, body, self._statement(depth + 1)

    def _definition(self, depth: int) -> Node:
        void = self.tokens[-2:-1] != ["("] and self.accept("void")
        name = self._name()
        self._expect("(")
        parameters = [] if self.peek() == ")" else self._names()
        self._expect(")")
        self._skip_newlines()
        self._expect("{")
        self._skip_newlines()
        return (
            "define",
            name,
            parameters,
            self._names() if self.accept("auto") else [],
            self.statements("}", depth),
            void,
        )

    def _expression(self, loosest: int, depth: int) -> Node:
        node = self._operand(depth + 1)
        while _LEVELS.get(sign := self.peek(), -1) >= loosest:
            self.tokens.pop()
            right = self._expression(_LEVELS[sign] + (sign != "^"), depth + 1)
            # A long sum stays flat, so that it takes no deep recursion.
            node = node if node[0] == "chain" else ("chain", node, [])
            node[2].append((sign, right))
        return node

    def _operand(self, depth: int) -> Node:
        if depth > self.nesting:
            raise LimitExceeded("nesting")
        token = self.peek()
        if token != "." and token[:1] in _NUMBER_STARTS:
            return "number", self.tokens.pop().replace("\\\n", "")
        if token in ("-", "!"):
            self.tokens.pop()
            return token, self._expression(_NEGATION if token == "-" else _NOT, depth)
        if token in ("++", "--"):
            self.tokens.pop()
            return "group", ("assign", self._place(self._name(), depth), token[0], ("number", "1"))
        if self.accept("("):
            node = self._expression(0, depth)
            self._expect(")")
            return "group", node
        name = "last" if self.accept(".") else self._name()
        if self.accept("("):
            arguments: list[Node] = []
            while not self.accept(")"):
                if arguments:
                    self._expect(",")
                if self.tokens[-3:-1] == ["]", "["]:
                    arguments.append(("array", self._whole_array()))
                else:
                    arguments.append(self._expression(0, depth))
            return "call", name, arguments
        place = self._place(name, depth)
        if self.peek() in ("++", "--"):
            return "after", place, self.tokens.pop()[0]
        if self.peek() in ("=", "+=", "-=", "*=", "/=", "%=", "^="):
            return "assign", place, self.tokens.pop()[:-1], self._expression(_ASSIGNMENT, depth)
        return place

    def _whole_array(self) -> str:
        name = self._name()
        del self.tokens[-2:]
        return name + "["

    def _place(self, name: str, depth: int) -> Node:
        if not self.accept("["):
            return "place", name, None
        index = self._expression(0, depth)
        self._expect("]")
        return "place", name + "[", index
