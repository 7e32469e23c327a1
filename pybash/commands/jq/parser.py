"""Parsing a jq program."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from json import loads
from typing import Any

from pybash.commands.jq import nodes
from pybash.commands.jq.natives import find_native
from pybash.commands.jq.nodes import IDENTITY, MANY, OPTIONAL, CompileError, Function, Name, Node, Pattern, constant
from pybash.commands.jq.operators import negate
from pybash.commands.jq.prelude import PRELUDE
from pybash.commands.jq.values import NUMBERS, parse_number
from pybash.commands.jq.writer import describe

_TOKEN = re.compile(
    r"""(?:[ \t\r\n]+|\#(?:\\\r?\n|\\.|[^\n])*)*
    (?: (?P<name>[A-Za-z_]\w*(?:::[A-Za-z_]\w*)*) | (?P<field>\.[A-Za-z_]\w*)
      | (?P<variable>\$[A-Za-z_]\w*(?:::[A-Za-z_]\w*)*) | (?P<format>@\w+)
      | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)
      | (?P<mark>\?//|//=?|\.\.|[-+*/%=!<>|]=|[\s\S]) | (?P<end>) )""",
    re.VERBOSE | re.ASCII,
)
_STRING_PART = re.compile(r'[^"\\]*(?:\\[^(][^"\\]*)*')
_KEYWORDS = {
    "def",
    "if",
    "then",
    "elif",
    "else",
    "end",
    "as",
    "reduce",
    "foreach",
    "try",
    "catch",
    "label",
    "and",
    "or",
}
_KEYWORDS |= {"import", "include", "module", "break"}
_ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "remainder"}
_ASSIGNMENTS = {"=", "|=", "//=", *(operator + "=" for operator in _ARITHMETIC)}
_LEVELS = [{"//"}, _ASSIGNMENTS, {"or"}, {"and"}, {"==", "!=", "<", "<=", ">", ">="}, {"+", "-"}, {"*", "/", "%"}]
_PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators}
_WORDS = {"true": constant(True), "false": constant(False), "null": constant(None), "empty": nodes.EMPTY}
_WORDS |= {"recurse": Node("recurse", outputs=MANY)}
# Functions that the compiler knows, with how many outputs they have apart from their arguments'.
_FORMS = {"not/0": 0, "path/1": 0, "getpath/1": 0, "map/1": 0, "first/1": OPTIONAL, "_range/3": MANY, "_each/1": MANY}
_FORMS |= {"_host/2": 0, "_until/3": MANY}

Scope = dict[str, Any]  # "$name" and "*label" give a `Name`; "name/2" gives a `Function`, or a parameter's `Name`
Loader = Callable[[str, Any, bool], str]


class Parser:
    """`load(path, metadata, is_data)` gives the text of a module."""

    def __init__(self, source: str, scope: Mapping[str, Any], load: Loader | None = None) -> None:
        self.source, self.scope, self.load = source, dict(scope), load
        self.kind = self.text = ""
        self.start = self.end = 0
        self._advance()

    def _advance(self) -> str:
        text, match = self.text, _TOKEN.match(self.source, self.end)
        assert match and match.lastgroup
        self.kind = match.lastgroup
        self.text, (self.start, self.end) = match[self.kind], match.span(self.kind)
        return text

    def _accept(self, text: str) -> bool:
        return self.text == text and bool(self._advance())

    def _unexpected(self) -> CompileError:
        named = {"end": "end of file", "field": "FIELD", "variable": "BINDING", "number": "LITERAL", "format": "FORMAT"}
        plain = "IDENT" if self.kind == "name" and self.text not in _KEYWORDS else self.text
        what = named.get(self.kind, f"'{plain}'" if len(plain) == 1 else plain)
        start = max(self.start - 1, 0) if self.kind == "end" else self.start
        return CompileError(f"syntax error, unexpected {what}", start, len(self.text) or 1)

    def _expect(self, text: str) -> None:
        if not self._accept(text):
            raise self._unexpected()

    def _take(self, kind: str) -> str:
        if self.kind != kind:
            raise self._unexpected()
        return self._advance()

    def _closed(self, closer: str) -> Node:
        node = self._query()
        self._expect(closer)
        return node

    def program(self) -> Node:
        definitions = self._imports()
        node = self._query(may_end=True)
        self._take("end")
        return Node("define", definitions, node, like=[node]) if definitions else node

    def _imports(self) -> list[Function]:
        functions: list[Function] = []
        if self._accept("module"):
            self._closed(";")
        while self.load and self.text in ("import", "include"):
            includes, path = self._advance() == "include", self._term()
            if path.kind != "constant" or type(path.parts[0]) is not str:
                raise CompileError("Import path must be constant")
            alias = "" if includes or self._expect("as") else self._advance()  # type: ignore[func-returns-value]
            metadata = IDENTITY if self._accept(";") else self._closed(";")
            pairs = zip(metadata.parts[::2], metadata.parts[1::2], strict=True) if metadata.kind == "object" else ()
            search = [value.parts[0] for key, value in pairs if key.parts == ("search",) and value.kind == "constant"]
            text = self.load(path.parts[0], search, alias.startswith("$"))
            if alias.startswith("$"):
                from pybash.commands.jq.reader import values_in

                self.scope[alias] = self.scope[f"{alias}::{alias[1:]}"] = constant(
                    [item for item, _ in values_in(text)]
                )
                continue
            module = Parser(text, {key: name for key, name in self.scope.items() if key[0] == "$"}, self.load)
            functions += module._imports() + module._definitions()
            module._take("end")
            prefix = alias and alias + "::"
            self.scope |= {prefix + key: item for key, item in module.scope.items() if "/" in key and "::" not in key}
        return functions

    def _definitions(self) -> list[Function]:
        functions = []
        while self._accept("def"):
            name, words = self._take("name"), list[str]()
            if self._accept("("):
                while not words or self._accept(";"):
                    words.append(self._take("variable" if self.kind == "variable" else "name"))
                self._expect(")")
            self._expect(":")
            function = Function([Name() for _ in words], builtin=self.load is None)
            outer = self.scope = self.scope | {f"{name}/{len(words)}": function}
            pairs = list(zip(words, function.parameters, strict=True))
            variables = {word: Name() for word in words if word[0] == "$"}
            self.scope = outer | {word.lstrip("$") + "/0": parameter for word, parameter in pairs} | variables
            body = self._closed(";")
            for word, parameter in reversed(pairs):
                if word in variables:
                    body = _binding(_parameter(parameter), [variables[word]], body)
            function.body, self.scope = body, outer
            functions.append(function)
        return functions

    def _query(self, may_end: bool = False, commas: bool = True) -> Node:
        outer = self.scope
        if functions := self._definitions():
            body = self._query(may_end, commas)
            self.scope = outer
            return Node("define", functions, body, like=[body])
        if may_end and self.kind == "end":
            return IDENTITY
        if self._accept("label"):
            self.scope = outer | {"*" + self._take("variable"): (label := Name())}
            self._expect("|")
            body, self.scope = self._query(commas=commas), outer
            return Node("label", label, body, like=[body], outputs=OPTIONAL)
        items = [self._item(commas)]
        while commas and self._accept(","):
            items.append(self._item(commas))
        node = items[0] if len(items) == 1 else Node("comma", *items, outputs=MANY)
        return nodes.pipe(node, self._query(commas=commas)) if self._accept("|") else node

    def _item(self, commas: bool) -> Node:
        if self.text in ("def", "label"):
            return self._query(commas=commas)
        node, outer = self._expression(), self.scope
        if self.text != "as":
            return node
        patterns = self._patterns()
        self._expect("|")
        body, self.scope = self._query(commas=commas), outer
        return _binding(node, patterns, body)

    def _patterns(self) -> list[Pattern]:
        """What follows `as`. The variables come into scope."""
        self._expect("as")
        variables: Scope = {}
        patterns = [self._pattern(variables)]
        while self._accept("?//"):
            patterns.append(self._pattern(variables))
        self.scope = self.scope | variables
        return patterns

    def _pattern(self, variables: Scope) -> Pattern:
        if self.kind == "variable":
            return variables.setdefault(self._advance(), Name())  # type: ignore[no-any-return]
        members: list[tuple[Node, Pattern]] = []
        if self._accept("["):
            while not members or self._accept(","):
                members.append((constant(len(members)), self._pattern(variables)))
            self._expect("]")
            return members
        self._expect("{")
        while not members or self._accept(","):
            if self.kind == "variable":
                members.append((key := constant(self.text[1:]), self._pattern(variables)))
                if self.text != ":":
                    continue
            else:
                key = self._key()
            self._expect(":")
            members.append((key, self._pattern(variables)))
        self._expect("}")
        return members

    def _expression(self, level: int = 0) -> Node:
        left = self._term()
        while (found := _PRECEDENCE.get(self.text, -1)) >= level:
            operator = self._advance()
            right = self._expression(found + (operator != "//"))
            if found in (1, 4) and _PRECEDENCE.get(self.text) == found:
                raise self._unexpected()
            left = _operation(operator, left, right)
        return left

    def _term(self) -> Node:
        node = self._primary()
        while True:
            key: Node | None
            if self.kind == "field":
                key = constant(self._advance()[1:])
            elif self.text == "." and self.source[self.end :].lstrip()[:1] in ('"', "["):
                self._advance()
                if self.text == "[":
                    continue
                key = self._string()
            elif self._accept("["):
                key = self._subscript()
            elif self._accept_question():
                node = Node("attempt", node, nodes.EMPTY, like=(node, nodes.EMPTY))
                continue
            else:
                return node
            optional = self._accept_question()
            node = Node("iterate", node, optional, outputs=MANY) if key is None else nodes.index(node, key, optional)

    def _accept_question(self) -> bool:
        if self.text == "?//" and not re.match(r"\s*[$\[{].*\|", self.source[self.end :], re.DOTALL):
            self.text, self.end = "?", self.start + 1
        return self._accept("?")

    def _subscript(self) -> Node | None:
        if self._accept("]"):
            return None
        start = constant(None) if self.text == ":" else self._query()
        if not self._accept(":"):
            self._expect("]")
            return start
        end = constant(None) if self._accept("]") else self._closed("]")
        return Node("object", constant("start"), start, constant("end"), end, like=(start, end))

    def _primary(self) -> Node:
        kind, text, start = self.kind, self.text, self.start
        if kind == "field" or (text == "." and self.source[self.end :].lstrip()[:1] == '"'):
            return IDENTITY
        if kind == "format" or text == '"':
            if kind == "format" and self.source[self.end :].lstrip()[:1] != '"':
                return nodes.native("format/1", constant(self._advance()[1:]))
            return self._string()
        if kind == "name" and text not in _KEYWORDS:
            return self._call()
        if kind == "variable":
            return self._variable()
        if kind != "number" and text not in (".", "..", "(", "[", "{", "-", "if", "try", "reduce", "foreach", "break"):
            raise self._unexpected()
        self._advance()
        match text:
            case ".":
                return IDENTITY
            case "..":
                return _WORDS["recurse"]
            case "(":
                return self._closed(")")
            case "[":
                return Node("collect", nodes.EMPTY if self._accept("]") else self._closed("]"))
            case "{":
                return self._object()
            case "-":
                operand = self._term()
                if operand.kind == "constant" and type(operand.parts[0]) in NUMBERS:
                    return constant(negate(operand.parts[0]))
                return nodes.pipe(operand, nodes.native("_negate/0"))
            case "if":
                return self._conditional()
            case "try":
                body = self._term()
                handler = self._term() if self._accept("catch") else nodes.EMPTY
                return Node("attempt", body, handler, like=(body, handler))
            case "reduce" | "foreach":
                return self._fold(text)
            case "break":
                label = self._take("variable")
                if "*" + label not in self.scope:
                    return _undefined(f"$*label-{label[1:]}", start, len("break " + label))
                return Node("leave", self.scope["*" + label], outputs=OPTIONAL)
        return constant(parse_number(text))

    def _variable(self) -> Node:
        start, text = self.start, self._advance()
        if text == "$__loc__":
            return constant({"file": "<top-level>", "line": self.source.count("\n", 0, start) + 1})
        if found := self.scope.get(text):
            return found if isinstance(found, Node) else Node("variable", found)
        return _undefined(text, start, len(text)) if text != "$ENV" else nodes.call(_builtin("env/0"), [])

    def _call(self) -> Node:
        start, name, arguments = self.start, self._advance(), list[Node]()
        if self._accept("("):
            while not arguments or self._accept(";"):
                arguments.append(self._query())
            self._expect(")")
        key = f"{name}/{len(arguments)}"
        if found := self.scope.get(key) or (key in PRELUDE and _builtin(key)):
            return _parameter(found) if isinstance(found, Name) else nodes.call(found, arguments)
        if name in _WORDS and not arguments:
            return _WORDS[name]
        if key == "map/1":
            return Node("collect", nodes.pipe(Node("iterate", IDENTITY, False, outputs=MANY), arguments[0]))
        if key in _FORMS:
            like = () if key == "first/1" else arguments
            return Node(name.lstrip("_").replace("not", "invert"), *arguments, like=like, outputs=_FORMS[key])
        return nodes.native(key, *arguments) if find_native(key) else _undefined(key, start, len(name))

    def _conditional(self) -> Node:
        condition, then = self._closed("then"), self._query()
        if self._accept("elif"):
            otherwise = self._conditional()
        else:
            otherwise = self._query() if self._accept("else") else IDENTITY
            self._expect("end")
        return Node("conditional", condition, then, otherwise, like=(condition, then, otherwise))

    def _fold(self, kind: str) -> Node:
        source, outer = self._expression(), self.scope
        patterns = self._patterns()
        inner, self.scope = self.scope, outer
        self._expect("(")
        initial, self.scope = self._closed(";"), inner
        update = self._query()
        extract = self._query() if kind == "foreach" and self._accept(";") else IDENTITY
        self._expect(")")
        self.scope = outer
        if kind == "reduce":
            return Node("reduce", source, patterns, initial, update, like=[initial])
        return Node("foreach", source, patterns, initial, update, extract, outputs=MANY)

    def _key(self) -> Node:
        if self.kind == "name":
            return constant(self._advance())
        if not self._accept("("):
            return self._string()
        start, key = self.start, self._closed(")")
        if key.kind == "constant" and type(key.parts[0]) is not str:
            raise CompileError(f"Cannot use {describe(key.parts[0])} as object key", start)
        return key

    def _object(self) -> Node:
        parts: list[Node] = []
        while not self._accept("}"):
            if self.kind == "variable":
                name, key = self.text[1:], self._variable()
                parts += (key, self._query(commas=False)) if self._accept(":") else (constant(name), key)
            else:
                needs_value, key = self.text == "(", self._key()
                if needs_value and self.text != ":":
                    raise self._unexpected()
                parts += key, self._query(commas=False) if self._accept(":") else nodes.index(IDENTITY, key)
            if self.text != "}":
                self._expect(",")
        return Node("object", *parts, like=parts)

    def _string(self) -> Node:
        form = self._advance()[1:] if self.kind == "format" else "text"
        if self.text != '"':
            raise self._unexpected()
        parts: list[Node] = []
        while match := _STRING_PART.match(self.source, self.end):
            try:
                text = loads(f'"{match[0]}"', strict=False) if "\\" in match[0] else match[0]
            except ValueError:
                raise CompileError("Invalid escape", match.start(), len(match[0])) from None
            parts.append(constant(text))
            closer = self.source[match.end() : match.end() + 2]
            self.end = match.end() + (2 if closer == "\\(" else len(closer[:1]))
            self._advance()
            if closer.startswith('"'):
                break
            inner = self._query()
            parts.append(inner if form == "text" else nodes.pipe(inner, nodes.native("format/1", constant(form))))
            if self.text != ")":
                raise self._unexpected()
        return parts[0] if len(parts) == 1 else Node("interpolate", *parts, like=parts)


def _undefined(name: str, start: int, length: int) -> Node:
    """It is an error only if the function that it is in gets used."""
    return Node("undefined", CompileError(f"{name} is not defined", start, length))


def _parameter(name: Name) -> Node:
    node = Node("parameter", name)
    node.parameters = frozenset([name])
    return node


def _binding(source: Node, patterns: list[Pattern], body: Node) -> Node:
    like = [source, body, *nodes.keys_in(patterns[0])]
    return Node("bind", source, patterns, body, like=like, outputs=MANY if patterns[1:] else 0)


def _operation(operator: str, left: Node, right: Node) -> Node:
    if operator == "//":
        return nodes.alternative(left, right)
    if operator == "|=":
        return Node("update", left, right)
    if operator in _ASSIGNMENTS:
        value = Node("variable", name := Name())
        new = value if operator == "=" else _operation(operator[:-1], IDENTITY, value)
        return _binding(right, [name], Node("update", left, new))
    if operator in _ARITHMETIC:
        return Node("arithmetic", _ARITHMETIC[operator], left, right, like=(left, right))
    return Node("logic" if operator.isalpha() else "compare", operator, left, right, like=(left, right))


@cache
def _builtin(key: str) -> Function:
    """A function of the prelude, parsed when it is first used."""
    return Parser(PRELUDE[key], {})._definitions()[0]


def builtin_names() -> list[str]:
    return [*PRELUDE, *_FORMS, "empty/0", "recurse/0"]
