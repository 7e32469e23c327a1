"""Laying a script out afresh: one command a line, indented, with its comments and blank lines kept."""

import re
from collections import deque

from pybash.lazy import regex
from pybash.syntax import nodes
from pybash.syntax.nodes import Body, Command, HereDocument, Redirect
from pybash.syntax.parser import KEYWORDS, Parser
from pybash.syntax.printer import show_command
from pybash.syntax.scanner import Layout

INDENT = "  "
_BLANK_LINE = regex(r"\n[ \t]*\n[ \t]*\Z")


def format(script: str) -> str:
    """Words stay exactly as they are written. Raises `ParseError`."""
    parser = Parser(script)
    parser.extglob, parser.layout = True, Layout({}, {})
    tree = parser.script()
    return _Formatter(parser.text, parser.layout).script(tree)


def format_tree(tree: Body) -> str:
    return _Formatter("", Layout({}, {})).script(tree)


class _Formatter:
    def __init__(self, source: str, layout: Layout) -> None:
        self.source = source
        self.ends = layout.ends
        self.comments = deque(sorted(layout.comments.items()))
        self.lines: list[str] = []
        self.line = ""
        self.depth = 0
        self.documents: list[HereDocument] = []

    def script(self, tree: Body) -> str:
        self.statements(tree, len(self.source))
        return "".join(line + "\n" for line in self.lines)

    def write(self, text: str) -> None:
        self.line = (self.line or INDENT * self.depth) + text

    def end_line(self) -> None:
        if self.line:
            self.lines.append(self.line)
        self.lines += [document.text + document.delimiter for document in self.documents]
        self.line, self.documents = "", []

    def start_line(self, position: int, first: bool) -> None:
        self.end_line()
        if not first and _BLANK_LINE.search(self.source, max(position - 200, 0), position):
            self.lines.append("")

    def comments_before(self, position: int, first: bool) -> bool:
        """Returns whether the block is still empty."""
        while self.comments and self.comments[0][0] < position:
            start, text = self.comments.popleft()
            if self.line and self.source[self.source.rfind("\n", 0, start) + 1 : start].strip():
                self.write(" " + text)
            else:
                self.start_line(start, first)
                self.write(text)
                first = False
            self.end_line()
        return first

    def statements(self, body: Body, end: int | None = None) -> None:
        first = True
        for command in body:
            self.start_line(command.start, self.comments_before(command.start, first))
            self.command(command)
            first = False
        self.comments_before(self.ends.get(body[0].start, 0) if end is None and body else end or 0, first)
        self.end_line()

    def block(self, opener: str, body: Body, closer: str = "") -> None:
        self.write(opener)
        self.depth += 1
        self.statements(body)
        self.depth -= 1
        if closer:
            self.write(closer)

    def head(self, keyword: str, condition: Body) -> None:
        """`if a; b; `, up to its `then` or `do`."""
        self.write(keyword + " ")
        for command in condition:
            self.command(command)
            self.write(" " if isinstance(command, nodes.Background) else "; ")

    def redirects(self, redirects: tuple[Redirect, ...], first: bool = False) -> None:
        for place, (fd, operator, target, document) in enumerate(redirects):
            prefix = "" if fd is None else f"{{{fd}}}" if isinstance(fd, str) else str(fd)
            tight = operator in ("<&", ">&", "<<", "<<-") and target.text[0] not in "<>-"
            tight = tight or (operator in ("<&", ">&") and target.text == "-")
            self.write(f"{' ' * (place > 0 or not first)}{prefix}{operator}{' ' * (not tight)}{target.text}")
            self.documents += [document] if document else []

    def command(self, command: Command) -> None:
        match command:
            case nodes.Simple(assignments, words, redirects):
                if not assignments and words and redirects and words[0].text in KEYWORDS:  # `> file if` runs a command
                    self.redirects(redirects, first=True)
                    self.write(" ")
                    redirects = ()
                self.write(" ".join(word.text for word in assignments + words))
                self.redirects(redirects, first=not assignments and not words)
            case nodes.Pipeline(stages, negated, timed):
                self.write(
                    " ".join([timed] * bool(timed) + ["!"] * negated + [""] * bool(stages)) or "! !" * (not stages)
                )
                for place, stage in enumerate(stages):
                    self.write(" | " * bool(place))
                    self.command(stage)
            case nodes.AndOr(first, rest):
                self.command(first)
                for operator, following in rest:
                    self.write(f" {operator} ")
                    self.command(following)
            case nodes.Background(inner):
                self.command(inner)
                self.write(" &")
            case nodes.Redirected(inner, redirects):
                self.command(inner)
                self.redirects(redirects)
            case nodes.Group(body):
                self.block("{", body, "}")
            case nodes.Subshell(body):
                self.block("(", body, ")")
            case nodes.If(branches, otherwise):
                for place, (condition, body) in enumerate(branches):
                    self.head("elif" if place else "if", condition)
                    self.block("then", body)
                if otherwise:
                    self.block("else", otherwise)
                self.write("fi")
            case nodes.While(keyword, condition, body):
                self.head(keyword, condition)
                self.block("do", body, "done")
            case nodes.For(keyword, name, words, body):
                self.block(" ".join([keyword, name, "in", *(word.text for word in words)]) + "; do", body, "done")
            case nodes.ArithmeticFor(initial, check, step, body):
                clauses = "; ".join(clause.expression.text.strip() for clause in (initial, check, step))
                self.block(f"for (({clauses})); do", body, "done")
            case nodes.Case():
                self.case(command)
            case nodes.FunctionDefinition(name, inner):
                self.write(f"{name}() " if re.fullmatch(r"[^=!@*?+\[]+", name) else f"function {name} ")
                self.command(inner)
            case nodes.Coprocess(name, inner):
                self.write("coproc " + f"{name} " * (not isinstance(inner, nodes.Simple)))
                self.command(inner)
            case _:
                self.write(show_command(command))

    def case(self, command: nodes.Case) -> None:
        self.write(f"case {command.subject.text} in")
        self.depth += 1
        for place, (patterns, body, terminator) in enumerate(command.items):
            self.start_line(patterns[0].start, self.comments_before(patterns[0].start, not place))
            self.block(
                "(" * (patterns[0].text == "esac") + " | ".join(pattern.text for pattern in patterns) + ")", body
            )
            self.write(INDENT + terminator)
        self.comments_before(self.ends.get(command.subject.start, 0), not command.items)
        self.end_line()
        self.depth -= 1
        self.write("esac")
