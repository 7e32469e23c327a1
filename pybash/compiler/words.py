"""Compiling words into Python expressions."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, Self

from pybash.compiler.emitter import HELPERS
from pybash.compiler.fixed import fixed_argument, fixed_text, is_shareable
from pybash.compiler.parameters import SEGMENTS, ParameterEmitter, Piece
from pybash.compiler.plan import producer
from pybash.compiler.unit import CHUNK, Unit
from pybash.fs.nodes import READ, WRITE
from pybash.lazy import regex, script_cache
from pybash.pattern.glob import has_wildcard
from pybash.runtime.fields import LITERAL, QUOTED, QUOTED_LIST, UNQUOTED, WEAKLY_QUOTED, check_words
from pybash.runtime.shell import Element, Shell
from pybash.syntax import nodes
from pybash.syntax.arithmetic import HOLE, ExpressionError, parse_expression
from pybash.syntax.braces import expand_braces, may_have_braces
from pybash.syntax.nodes import Assignment, Literal, Part, Parts, Quoted, Word
from pybash.syntax.parser import parse_parts
from pybash.syntax.scanner import NAME

_UNCHARGED = 3
_NOT_PLAIN = regex(r"""[*?\[(~\\$`'"<>]""")
_LOOKS_LIKE_ASSIGNMENT = regex(rf"{NAME}(?:\[[^]]*\])?\+?=")


class Tilde(NamedTuple):
    name: str


def _fixed_element(element: Assignment) -> Element | None:
    key, value = (fixed_text(parts) for parts in (parse_parts(element.subscript or ""), element.value))
    return None if key is None or value is None else (key, element.append, value)


def _key_parts(subscript: str) -> Parts:
    """A tilde in a key is just a tilde."""
    return (Quoted(""), *parse_parts(subscript))


def _is_list(part: Part) -> bool:
    return isinstance(part, nodes.Parameter) and "@" in (part.name, part.subscript, part.operator)


def _with_tildes(parts: Parts, assignment: bool) -> Sequence[Part | Tilde]:
    """Mark the tilde prefixes: at the start, and in an assignment after each colon too."""
    marked: list[Part | Tilde] = []
    for place, part in enumerate(parts):
        if not isinstance(part, Literal) or "~" not in part.text:
            marked.append(part)
            continue
        starts = ["^"] * (place == 0) + ["(?<=:)"] * assignment
        ends = "[/:]" + r"|\Z" * (place == len(parts) - 1)
        pieces = re.split(rf"(?:{'|'.join(starts) or '(?!)'})~([^/:]*)(?={ends})", part.text)
        marked += [Tilde(text) if odd % 2 else Literal(text) for odd, text in enumerate(pieces) if text or odd % 2]
    return marked


class WordEmitter(ParameterEmitter):
    _in_assignment = False
    unchecked = 0  # how many strings and lists the current command builds

    @abstractmethod
    def substitution(self, body: nodes.Body | str) -> str:
        """Code for the output of `$(body)`."""

    # Pieces.

    def pieces(self, parts: Parts, quoted: bool, splitting: bool) -> list[Piece]:
        if self.nesting > 24:
            return [Piece(SEGMENTS, self.separately(WordEmitter._all_segments, parts, quoted, splitting))]
        self.nesting += 2
        pieces: list[Piece] = []
        kind = QUOTED if quoted else UNQUOTED
        for part in parts if quoted else _with_tildes(parts, self._in_assignment):
            match part:
                case Literal(text):
                    pieces.append(Piece(QUOTED if quoted else LITERAL, "", text))
                case Quoted(text):
                    pieces.append(Piece(QUOTED, "", text))
                case nodes.Parameter():
                    pieces.append(self.parameter(part, quoted, splitting))
                case nodes.DoubleQuoted(inner):
                    within = self.pieces(inner, True, splitting) or [Piece(QUOTED, "", "")]
                    if any(piece.kind in (QUOTED_LIST, SEGMENTS) for piece in within) and any(map(_is_list, inner)):
                        within = [p._replace(kind=WEAKLY_QUOTED) if p.kind == QUOTED else p for p in within]
                    pieces += within
                case nodes.CommandSubstitution(_, body) | nodes.Backquoted(_, body):
                    pieces.append(Piece(kind, self.substitution(body)))
                case nodes.ArithmeticExpansion(_, inner):
                    pieces.append(Piece(kind, f"str({self.integer(inner)})"))
                case nodes.ProcessSubstitution(text, commands):
                    code, access = self.constant(producer(commands)), READ if text[0] == "<" else WRITE
                    pieces.append(Piece(QUOTED, f"process_substitution(sh, {code}, {access})"))
                case Tilde(name):
                    pieces.append(Piece(QUOTED, f"tilde(sh, {self.constant(name)})"))
                case nodes.BadSubstitution(text):
                    pieces.append(Piece(kind, f"refuse(sh.failure, {self.constant(text + ': bad substitution')})"))
        self.nesting -= 2
        return pieces

    def operand(self, parts: Parts, quoted: bool, splitting: bool) -> list[Piece]:
        """In `${name:-operand}`, even literal text is split."""
        pieces = self.pieces(parts, quoted, splitting)
        return [piece._replace(kind=UNQUOTED) if piece.kind == LITERAL else piece for piece in pieces]

    def _all_segments(self, parts: Parts, quoted: bool, splitting: bool) -> str:
        return self.segments(self.operand(parts, quoted, splitting))

    def segments(self, pieces: list[Piece]) -> str:
        codes = (
            f"*{code}" if kind == SEGMENTS else f"({kind}, {code})" if fixed is None else self.constant((kind, fixed))
            for kind, code, fixed in pieces
        )
        return f"[{', '.join(codes)}]"

    def joined(self, pieces: list[Piece], quote: str = "") -> str:
        """One string. The helper `quote` is applied to what was quoted."""
        codes: list[str] = []
        text, unknown = "", 0
        for kind, code, fixed in pieces:
            protect = quote if kind in (QUOTED, WEAKLY_QUOTED) else ""
            if fixed is not None:
                text += HELPERS[protect](fixed) if protect else fixed
                continue
            if text:
                codes.append(self.constant(text))
            text, unknown = "", unknown + 1
            codes.append(f"flatten(sh, {code}, {quote or 'str'})" if kind == SEGMENTS else f"{protect}({code})")
        if text or not codes:
            codes.append(self.constant(text))
        # A copy or two of one value cannot grow faster than the script runs. Anything more has to be charged.
        self.unchecked += len(codes) > 1
        return (
            f"({' + '.join(codes)})"
            if len(codes) == 1 or (unknown < 2 and self.unchecked < _UNCHARGED)
            else f"join(sh, ({', '.join(codes)}))"
        )

    # Strings and numbers.

    def text(self, parts: Parts, quote: str = "", quoted: bool = False) -> str:
        return self.joined(self.pieces(parts, quoted, splitting=False), quote)

    def value(self, parts: Parts) -> str:
        """The right side of an assignment."""
        outer, self._in_assignment = self._in_assignment, True
        code = self.text(parts)
        self._in_assignment = outer
        return code

    def integer(self, parts: Parts) -> str:
        """Arithmetic. Bash expands the text and then parses it; where the expansions are numbers, we need not."""
        template, expansions = _template(parts)
        try:
            tree = (
                parse_expression(template, self._shell.charge_syntax) if len(template) < 400 or not expansions else None
            )
        except ExpressionError:
            tree = None
        if tree is not None and not expansions:
            return self.expression(tree, template)
        values = [self.text((part,), quoted=True) for part in expansions]
        fragments = self.constant(template.split(HOLE))
        if tree is None:
            return f"(await sh.arithmetic(interleave(sh, {fragments}, [{', '.join(values)}])))"
        holes, texts = tuple(self.temporary() for _ in values), self.temporary()
        codes = [f"({hole} := decimal({texts}[{place}])) is not None" for place, hole in enumerate(holes)]
        numeric = " and ".join([f"({texts} := [{', '.join(values)}])", *codes])
        source = "".join(
            f"{text}{getattr(part, 'text', '')}"
            for text, part in zip(template.split(HOLE), [*expansions, None], strict=True)
        )
        return (
            f"({self.expression(tree, source, holes)} if {numeric} "
            f"else await sh.arithmetic(interleave(sh, {fragments}, {texts})))"
        )

    def subscript(self, text: str) -> "CompiledSubscript":
        return compiled_subscript(text)

    # Arguments.

    def arguments(self, words: Sequence[Word | Assignment], elements: bool = False) -> str:
        """A list of the words' fields. The `Assignment`s are arguments of `declare`, or else `elements` of an array."""
        codes: list[str] = []
        fixed: list[Element] = []
        for place, word in enumerate(words):
            if len(codes) > CHUNK:
                chunks = (words[start : start + CHUNK] for start in range(place, len(words), CHUNK))
                units = self.constant([self.unit(WordEmitter.arguments, chunk, elements) for chunk in chunks])
                codes.append(f"*(await gathered(sh, {units}))")
                break
            if (
                text := _fixed_element(word) if elements and isinstance(word, Assignment) else fixed_argument(word)
            ) is not None:
                fixed.append(text)
                continue
            if fixed:
                codes.append(self.constant(fixed[0]) if len(fixed) == 1 else f"*{self.constant(fixed)}")
                fixed = []
            codes.append(self._keyed(word) if elements and isinstance(word, Assignment) else self._argument(word))
        if fixed:
            codes.append(self.constant(fixed[0]) if len(fixed) == 1 and codes else f"*{self.constant(fixed)}")
        return f"[{', '.join(codes)}]"

    def _keyed(self, element: Assignment) -> str:
        return f"({self.text(_key_parts(element.subscript or ''))}, {element.append}, {self.value(element.value)})"

    def _argument(self, word: Word | Assignment) -> str:
        parts = word.value if isinstance(word, Assignment) else word.parts
        if may_have_braces(word.text) and any(isinstance(part, Literal) and "{" in part.text for part in parts):
            return f"*(await {self.constant(BracedWord(word.text))}.expand(sh))"
        if isinstance(word, Word):
            return self._fields(word.parts)
        target = word.name + f"[{word.subscript}]" * (word.subscript is not None) + "+" * word.append + "="
        if word.elements is not None:
            elements = self.arguments(word.elements, elements=True)
            return f"declared({self.constant(target.rstrip('+='))}, {word.append}, {elements})"
        return f"{self.constant(target)} + {self.value(word.value)}"

    def _fields(self, parts: Parts) -> str:
        """An item of a list display: one string, or several behind a star."""
        first, pieces = parts[0] if parts else None, []
        if isinstance(first, Literal) and "~" in first.text and (name := _LOOKS_LIKE_ASSIGNMENT.match(first.text)):
            pieces, parts = [Piece(LITERAL, "", name[0])], (Literal(first.text[name.end() :]), *parts[1:])
        outer, self._in_assignment = self._in_assignment, bool(pieces)
        pieces += self.pieces(parts, quoted=False, splitting=True)
        self._in_assignment = outer
        literal = "".join((piece.fixed or "") if piece.kind == LITERAL else "x" for piece in pieces)
        if pieces and all(piece.kind in (QUOTED, LITERAL) for piece in pieces) and not has_wildcard(literal, True):
            return self.joined(pieces)
        if len(pieces) == 1 and pieces[0].kind == QUOTED_LIST:
            self.unchecked += 1
            return f"*{pieces[0].code}" if self.unchecked < 2 else f"*counted(sh, {pieces[0].code})"
        if len(pieces) == 1 and pieces[0].kind == UNQUOTED:
            text = self.temporary()
            return f"*(split(sh, {text} := {pieces[0].code}) or await fields(sh, [({UNQUOTED}, {text})]))"
        return f"*(await fields(sh, {self.segments(pieces)}))"

    def unbraced(self, text: str) -> str:
        return f"[{self._fields(parse_parts(text))}]"

    def alone(self) -> Self:
        """For a word that is compiled without knowing how many others its command has."""
        self.unchecked = _UNCHARGED
        return self

    def document(self, text: str) -> str:
        return self.text(self.parser(text, self._shell.site.line).parts("", quoted=True), quoted=True)


def _template(parts: Parts) -> tuple[str, list[Part]]:
    """An expression's text with a hole for each expansion. Subscripts stay as written: they expand when used."""
    template = ""
    expansions: list[Part] = []
    for part in parts:
        in_subscript = template.count("[") > template.count("]")
        if isinstance(part, Literal):
            template += part.text
        elif isinstance(part, Quoted):
            template += "\\" * in_subscript + part.value
        elif in_subscript:
            template += _source(part)
        elif isinstance(part, nodes.DoubleQuoted):
            inner, more = _template(part.parts)
            template, expansions = template + inner, expansions + more
        else:
            template += HOLE
            expansions.append(part)
    return template, expansions


def _source(part: Part) -> str:
    if isinstance(part, nodes.DoubleQuoted):
        return f'"{"".join(map(_source, part.parts))}"'
    return "\\" + part.value if isinstance(part, Quoted) else part.text


class CompiledSubscript:
    def __init__(self, text: str) -> None:
        self.text = text
        self.key = Unit(True, lambda emitter: emitter.text(_key_parts(text))).call
        self.index = Unit(True, lambda emitter: emitter.integer(parse_parts(text))).call


def compiled_subscript(text: str) -> CompiledSubscript:
    return (_shared_subscript if is_shareable(text) else CompiledSubscript)(text)


_shared_subscript = script_cache(maxsize=1024)(CompiledSubscript)


class BracedWord:
    """Brace expansion waits until run time, when there is a budget to charge."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.units: dict[str, Unit] = {}

    async def expand(self, sh: Shell) -> list[str]:
        texts = [self.text]
        if "braceexpand" in sh.options:
            texts = expand_braces(self.text, lambda count, length: check_words(sh, count, length))
        if not _NOT_PLAIN.search(self.text) and "''" not in texts and "\\`" not in texts:
            return list(filter(None, texts))
        words = []
        for text in texts:
            unit = self.units.get(text) or Unit(False, partial(WordEmitter.unbraced, text=text))
            if len(self.units) < 1000:
                self.units[text] = unit
            words += await unit.call(sh)
            await sh.budget.pause()
        return words
