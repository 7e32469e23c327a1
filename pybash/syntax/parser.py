"""Parsing lists, pipelines and compound commands."""

from collections.abc import Callable

from pybash.lazy import regex
from pybash.syntax import nodes
from pybash.syntax.conditions import parse_condition
from pybash.syntax.nodes import Body, Command, DoubleQuoted, Literal, Parameter, Parts, Redirect, Word
from pybash.syntax.scanner import ParseError
from pybash.syntax.simple import SimpleParser

_CLOSERS = frozenset(["", ")", "}", ";;", ";&", ";;&", "then", "elif", "else", "fi", "do", "done", "esac"])
_MISPLACED = _CLOSERS | {"in", "]]", "!"}
_ERRORS_TO_OUTPUT = Redirect(2, ">&", Word("1", (Literal("1"),)))
_ALL_ARGUMENTS = Word('"$@"', (DoubleQuoted((Parameter("$@", "@"),)),))
_NAMED_COPROCESS = regex(r"\w+[ \t]+(?=\(|(?:\{|\[\[|if|while|until|for|case|select)\s)")


class Parser(SimpleParser):
    """Like bash, it parses one complete command at a time: see `next_line`."""

    def next_line(self) -> Body | None:
        """The commands up to the end of a line that leaves nothing open. None at the end of the script."""
        if not self._skip_empty_lines():
            return None
        commands = self.commands(one_line=True)
        if self.peek() not in ("\n", ""):
            raise self.unexpected()
        self.newline()
        return commands

    def script(self) -> Body:
        return tuple(command for commands in iter(self.next_line, None) for command in commands)

    def _skip_empty_lines(self) -> str:
        token = self.skip_newlines()
        while self.aliases and self.expand_alias(command_position=True):
            token = self.skip_newlines()
        return token

    def commands(self, one_line: bool = False) -> Body:
        self.descend()
        commands: list[Command] = []
        while (token := self.peek() if one_line else self._skip_empty_lines()) not in _CLOSERS and token != "\n":
            command = self._pipeline(token)
            rest = []
            while (token := self.peek()) in ("&&", "||"):
                self.pos += 2
                rest.append((token, self._pipeline(self.skip_newlines())))
            if rest:
                command = nodes.AndOr(command, tuple(rest), command.line, command.start)
            commands.append(nodes.Background(command, command.line, command.start) if token == "&" else command)
            if token in (";", "&"):
                self.pos += 1
            elif token != "\n":
                break
        self.room += 1
        if self.layout is not None and commands and not one_line:
            self.layout.ends[commands[0].start] = self.pos
        return tuple(commands)

    def _body(self, closer: str = "") -> Body:
        commands = self.commands()
        if not commands or (closer and not self.accept(closer)):
            raise self.unexpected()
        return commands

    def substitution_body(self) -> Body:
        documents, outer = self.documents, (self.in_substitution, self.layout)
        self.documents, self.in_substitution, self.layout = (), True, None  # its comments are part of the word
        body = self.commands()
        if not self.peek():
            raise self.unclosed(")", len(self.text), extra_line=True)
        self.expect(")")
        self.documents = documents + self.documents
        self.in_substitution, self.layout = outer
        return body

    def _token_after_aliases(self) -> str:
        token = self.peek()
        while self.aliases and self.expand_alias(command_position=True):
            token = self.peek()
        return token

    def _pipeline(self, token: str) -> Command:
        if self.aliases:
            token = self._token_after_aliases()
        start, negated, timed = self.pos, False, ""
        while token == "time" or (token == "!" and not (self.extglob and self.text.startswith("!(", self.pos))):
            self.pos += len(token)
            if token == "!":
                negated = not negated
            else:
                timed = "time -p" if self.accept("-p") else "time"
                self.accept("--")
            token = self._token_after_aliases()
        if self.pos > start and token in (";", "\n", ""):
            return nodes.Pipeline((), negated, timed, self.line(), start)
        commands = [self._command(token)]
        while (token := self.peek()) in ("|", "|&"):
            if token == "|&":
                commands[-1] = _redirected(commands[-1], (_ERRORS_TO_OUTPUT,))
            self.pos += len(token)
            commands.append(self._command(self._skip_empty_lines()))
        if len(commands) == 1 and not negated and not timed:
            return commands[0]
        return nodes.Pipeline(tuple(commands), negated, timed, commands[0].line, start)

    def _command(self, token: str) -> Command:
        start = self.pos
        if token in _COMPOUND:
            line = self.line()
            self.pos += len(token)
            command = _COMPOUND[token](self, line, start)
            redirects = []
            while self.peek() and (redirect := self.redirect()):
                redirects.append(redirect)
            return _redirected(command, tuple(redirects)) if redirects else command
        if token in _MISPLACED and not self.text.startswith("!(", start):
            raise self.unexpected()
        simple = self.simple()
        if not (simple.words or simple.assignments or simple.redirects):
            raise self.unexpected()
        if len(simple.words) == 1 and self.text.startswith("(", self.pos) and not simple.assignments:
            self.pos += 1
            if not self.accept(")"):
                raise self.unexpected("newline")
            return self._function_body(simple.words[0].text, simple.line, start)
        return simple

    def _word(self) -> Word:
        self._chained_alias()
        word = self.word()
        if word is None:
            raise self.unexpected("newline")
        return word

    def _chained_alias(self) -> None:
        while self.peek() and self.aliases and self.expand_alias(command_position=False):
            pass

    # Compound commands. Each starts after its keyword.

    def _function(self, line: int, start: int) -> Command:
        name = self._word().text
        after_name = self.pos
        if not (self.accept("(") and self.accept(")")):
            self.pos = after_name
        return self._function_body(name, line, start)

    def _function_body(self, name: str, line: int, start: int) -> Command:
        token = self._skip_empty_lines()
        if token not in _COMPOUND or token in ("function", "coproc"):
            raise self.unexpected()
        return nodes.FunctionDefinition(name, self._command(token), line, start)

    def _group(self, line: int, start: int) -> Command:
        return nodes.Group(self._body("}"), line, start)

    def _parenthesis(self, line: int, start: int) -> Command:
        if self.text.startswith("(", self.pos) and (parts := self.arithmetic(1)) is not None:
            return nodes.Arithmetic(Word(self.text[start + 2 : self.pos - 2], parts, start + 2), line, start)
        body = self._body(")")
        return nodes.Subshell(body, self.line(), start)

    def _conditional(self, line: int, start: int) -> Command:
        return nodes.Conditional(parse_condition(self), line, start)

    def _if(self, line: int, start: int) -> Command:
        branches = [(self._body("then"), self._body())]
        while self.accept("elif"):
            branches.append((self._body("then"), self._body()))
        otherwise = self._body() if self.accept("else") else ()
        self.expect("fi")
        return nodes.If(tuple(branches), otherwise, line, start)

    def _while(self, line: int, start: int) -> Command:
        return nodes.While(self.text[start : self.pos], self._body("do"), self._body("done"), line, start)

    def _for(self, line: int, start: int) -> Command:
        keyword = self.text[start : self.pos]
        if keyword == "for" and self.peek() and self.text.startswith("((", self.pos):
            self.pos += 2
            initial, condition, step = self._clause(";"), self._clause(";"), self._clause("))")
            return nodes.ArithmeticFor(initial, condition, step, self._loop_body(), line, start)
        name, words = self._word().text, [_ALL_ARGUMENTS]
        self._chained_alias()
        if self.skip_newlines() == "in":
            self.pos += 2
            words = []
            while self.peek() not in (";", "\n", ""):
                words.append(self._word())
        return nodes.For(keyword, name, tuple(words), self._loop_body(), line, start)

    def _clause(self, closer: str) -> nodes.Arithmetic:
        start, line = self.pos, self.line()
        parts = self.parts(";)", quoted=True, nest="()")
        if not self.text.startswith(closer, self.pos):
            raise ParseError(line, "syntax error: arithmetic expression required", incomplete=not self.peek())
        text = self.text[start : self.pos].lstrip()
        self.pos += len(closer)
        return nodes.Arithmetic(Word(text, parts, start) if text else Word("1", (Literal("1"),), start), line, start)

    def _loop_body(self) -> Body:
        self.accept(";")
        if self._skip_empty_lines() == "{":
            self.pos += 1
            return self._body("}")
        self.expect("do")
        return self._body("done")

    def _case(self, line: int, start: int) -> Command:
        subject = self._word()
        self.skip_newlines()
        self.expect("in")
        items = []
        while self.skip_newlines() != "esac":
            if not self.peek():
                raise self.unexpected()
            self.accept("(")
            patterns = [self._word()]
            while self.accept("|"):
                patterns.append(self._word())
            self.expect(")")
            body, terminator = self.commands(), self.peek()
            if terminator in (";;", ";&", ";;&"):
                self.pos += len(terminator)
            elif terminator != "esac":
                raise self.unexpected()
            items.append(nodes.CaseItem(tuple(patterns), body, ";;" if terminator == "esac" else terminator))
        if self.layout is not None:
            self.layout.ends[subject.start] = self.pos
        self.expect("esac")
        return nodes.Case(subject, tuple(items), line, start)

    def _coprocess(self, line: int, start: int) -> Command:
        name = "COPROC"
        if self.peek() not in _COMPOUND and (named := _NAMED_COPROCESS.match(self.text, self.pos)):
            name, self.pos = named[0].strip(), named.end()
        return nodes.Coprocess(name, self._command(self.peek()), line, start)


_COMPOUND: dict[str, Callable[[Parser, int, int], Command]] = {
    "{": Parser._group,
    "(": Parser._parenthesis,
    "[[": Parser._conditional,
    "if": Parser._if,
    "while": Parser._while,
    "until": Parser._while,
    "for": Parser._for,
    "select": Parser._for,
    "case": Parser._case,
    "function": Parser._function,
    "coproc": Parser._coprocess,
}
KEYWORDS = [
    *("if", "then", "else", "elif", "fi", "case", "esac", "for", "select", "while", "until", "do", "done", "in"),
    *("function", "time", "{", "}", "!", "[[", "]]", "coproc"),
]


def _redirected(command: Command, redirects: tuple[Redirect, ...]) -> Command:
    if isinstance(command, nodes.Simple | nodes.Redirected):
        return command._replace(redirects=command.redirects + redirects)
    return nodes.Redirected(command, redirects, command.line, command.start)


def parse(script: str) -> Body:
    """A whole script, with extended patterns allowed and no aliases. Raises `ParseError`."""
    parser = Parser(script)
    parser.extglob = True
    return parser.script()


def parse_parts(text: str) -> Parts:
    """`text` as one word, blanks and all."""
    return Parser(text).parts("")
