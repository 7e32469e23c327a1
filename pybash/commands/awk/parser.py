"""Parsing awk, by recursive descent and precedence climbing."""

from pybash.commands.awk import nodes as n
from pybash.commands.awk.lexer import ARITIES, Lexer, unescape
from pybash.commands.awk.nodes import Node
from pybash.commands.awk.values import SPECIALS, Typed, from_source
from pybash.limits import LimitExceeded
from pybash.pattern import PatternError, compile_regex

_ASSIGN, _TERNARY, _OR, _AND, _IN, _MATCH, _COMPARE, _PIPE, _CONCAT, _ADD, _MULTIPLY, _UNARY, _POWER = range(13)
_LEVELS = {
    kind: level
    for level, kinds in {
        _TERNARY: "?",
        _OR: "||",
        _AND: "&&",
        _IN: "in",
        _MATCH: "~ !~",
        _COMPARE: "< <= == != > >=",
        _PIPE: "| |&",
        _CONCAT: "number name builtin string $ ( ! ++ -- getline",
        _ADD: "+ -",
        _MULTIPLY: "* / %",
        _POWER: "^ **",
    }.items()
    for kind in kinds.split()
}
_ASSIGNMENTS = {"=": "", "+=": "+", "-=": "-", "*=": "*", "/=": "/", "%=": "%", "^=": "^", "**=": "^"}
_TARGETS = (n.Variable, n.Field, n.Element)
_ENDS = (";", "\n", "}", "")
_REDIRECTIONS = (">", ">>", "|", "|&")
_ONE = n.Constant(1.0)


class Parser(Lexer):
    def __init__(self, source: str, origin: str, program: n.Program, nesting: int) -> None:
        super().__init__(source, origin)
        self.program = program
        self.room = nesting
        self.context = ""  # the kind of rule, or "function"
        self.enclosing: list[str] = []  # loops and switches
        self.printing = False  # `>` and `|` redirect

    def take(self, kind: str) -> bool:
        if self.kind != kind:
            return False
        self.advance()
        return True

    def expect(self, kind: str) -> str:
        if self.kind != kind:
            self.fail()
        return self.advance()

    def newlines(self) -> None:
        while self.take("\n"):
            pass

    def _deeper(self) -> None:
        self.room -= 1
        if self.room < 0:
            raise LimitExceeded("nesting")

    # Items.

    def parse(self) -> None:
        while self.kind:
            if self.take("\n") or self.take(";"):
                continue
            self.context = self.kind
            if self.kind in ("BEGIN", "END", "BEGINFILE", "ENDFILE"):
                statements = self.program.special.setdefault(self.advance(), [])
                if self.kind != "{":
                    self.reject(f"{self.context} blocks must have an action part")
                statements += self._block()
            elif self.take("function") or self.take("func"):
                self._function()
            else:
                self._rule()

    def _rule(self) -> None:
        self.context, line = "rule", n.Line(self.place)
        first = last = None
        if self.kind != "{":
            first = self.expression()
            if self.take(","):
                self.newlines()
                last = self.expression()
            if self.kind not in ("{", ";", "\n", ""):
                self.fail()
        self.program.rules.append(
            n.Rule(first, last, self._block() if self.kind == "{" else [n.Print(False, [])], line)
        )

    def _function(self) -> None:
        self.context = "function"
        if self.kind == "builtin":
            self.fail(f"`{self.text}' is a built-in function, it cannot be redefined")
        name = self.expect("name")
        if name in self.program.functions:
            self.reject(f"function name `{name}' previously defined")
        self.expect("(")
        parameters: list[str] = []
        while not self.take(")"):
            if parameters:
                self.expect(",")
                self.newlines()
            parameter = self.advance() if self.kind == "builtin" else self.expect("name")
            if parameter in (*parameters, name) or parameter in SPECIALS:
                self.reject(f"function `{name}': cannot use `{parameter}' as a parameter name")
            parameters.append(parameter)
        self.newlines()
        self.program.functions[name] = n.Function(name, parameters, self._block())

    # Statements.

    def _block(self) -> list[Node]:
        self.expect("{")
        statements = []
        while not self.take("}"):
            statements += [] if self.take("\n") else self._statement()
        return statements

    def _statement(self) -> list[Node]:
        self.newlines()
        if self.take(";"):
            return []
        self._deeper()
        line = n.Line(self.place)
        if self.kind == "{":
            statements = self._block()
        elif self.kind in ("if", "while", "do", "for", "switch"):
            statements = [line, *getattr(self, "_" + self.advance())()]
        else:
            statements = [line, self._simple()]
            if self.kind not in _ENDS:
                self.fail()
            self.take(";")
        self.room += 1
        return statements

    def _condition(self) -> Node:
        self.expect("(")
        condition = self.expression()
        self.expect(")")
        return condition

    def _body(self) -> list[Node]:
        self.enclosing.append("loop")
        body = self._statement()
        self.enclosing.pop()
        return body

    def _if(self) -> list[Node]:
        branches = []
        while True:
            branches.append((self._condition(), self._statement()))
            self.newlines()
            if not self.take("else"):
                return [n.If(branches, [])]
            self.newlines()
            if not self.take("if"):
                return [n.If(branches, self._statement())]

    def _while(self) -> list[Node]:
        return [n.Loop(self._condition(), self._body(), [])]

    def _do(self) -> list[Node]:
        body = self._body()
        self.newlines()
        self.expect("while")
        loop = n.Loop(self._condition(), body, [], tests_first=False)
        self.take(";")
        return [loop]

    def _for(self) -> list[Node]:
        self.expect("(")
        start = [] if self.kind == ";" else [self._simple()]
        if start and isinstance(start[0], n.Membership) and isinstance(start[0].key, n.Variable) and self.take(")"):
            return [n.ForIn(start[0].key, start[0].array, self._body())]
        self.expect(";")
        self.newlines()
        condition = None if self.kind == ";" else self.expression()
        self.expect(";")
        self.newlines()
        step = [] if self.kind == ")" else [self._simple()]
        self.expect(")")
        return [*start, n.Loop(condition, self._body(), step)]

    def _switch(self) -> list[Node]:
        switch = n.Switch(self._condition(), [])
        self.newlines()
        self.expect("{")
        self.newlines()
        self.enclosing.append("switch")
        while not self.take("}"):
            if self.kind in ("case", "default"):
                switch.cases.append((self.expression(_UNARY) if self.advance() == "case" else None, []))
                self.expect(":")
            elif switch.cases:
                switch.cases[-1][1].extend(self._statement())
            else:
                self.fail()
            self.newlines()
        self.enclosing.pop()
        return [switch]

    def _simple(self) -> Node:
        keyword = self.kind
        if keyword in ("print", "printf"):
            return self._print()
        if self.take("delete"):
            target = self._primary()
            target = target.items[0] if isinstance(target, n.Grouping) else target
            return n.Delete(target) if isinstance(target, n.Variable | n.Element) else self.fail()
        if keyword not in ("break", "continue", "next", "nextfile", "return", "exit"):
            return self.expression()
        if (keyword == "break" and not self.enclosing) or (keyword == "continue" and "loop" not in self.enclosing):
            self.reject(f"`{keyword}' is not allowed outside a loop{' or switch' * (keyword == 'break')}")
        if keyword == "return" and self.context != "function":
            self.fail("`return' used outside function context")
        allowed = ("rule", "function", "BEGINFILE" if keyword == "nextfile" else "")
        if keyword in ("next", "nextfile") and self.context not in allowed:
            self.reject(f"`{keyword}' used in {self.context} action")
        self.advance()
        return n.Jump(keyword, self.expression() if keyword in ("return", "exit") and self.kind not in _ENDS else None)

    def _print(self) -> Node:
        is_formatted = self.advance() == "printf"
        self.printing = True
        arguments = [] if self.kind in (*_ENDS, *_REDIRECTIONS, ")") else self._list()
        if len(arguments) == 1 and isinstance(arguments[0], n.Grouping):
            arguments = arguments[0].items
        how = self.advance() if self.kind in _REDIRECTIONS else ""
        destination = self.expression(_CONCAT) if how else None
        self.printing = False
        return n.Print(is_formatted, arguments, how, destination)

    # Expressions.

    def _list(self) -> list[Node]:
        items = [self.expression()]
        while self.take(","):
            self.newlines()
            items.append(self.expression())
        return items

    def _enclosed(self, closer: str) -> list[Node]:
        printing, self.printing = self.printing, False
        items = [] if self.kind == closer else self._list()
        self.printing = printing
        self.expect(closer)
        return items

    def expression(self, lowest: int = _ASSIGN) -> Node:
        room = self.room
        self._deeper()
        left = self._unary()
        while (level := _LEVELS.get(self.kind, -1)) >= lowest and not (self.printing and self.kind in _REDIRECTIONS):
            if level in (_OR, _AND, _CONCAT):
                left = self._chain(left, level)
                continue
            self._deeper()
            operator = self.advance()
            if level == _TERNARY:
                self.newlines()
                then = self.expression()
                self.newlines()
                self.expect(":")
                self.newlines()
                left = n.Conditional(left, then, self.expression())
            elif level == _IN:
                key = _subscript(left.items) if isinstance(left, n.Grouping) else left
                left = n.Membership(self._subscripted(n.Variable(self.expect("name"))), key)
            elif level == _PIPE:
                self.expect("getline")
                left = n.Getline(self._getline_target(), operator, left)
            else:
                right = self.expression(_UNARY if level == _POWER else level + 1)
                if operator in ("/", "%") and isinstance(right, n.Constant) and right.value == 0:
                    self.reject("division by zero attempted" + " in `%'" * (operator == "%"))
                left = n.Binary("^" if level == _POWER else operator, left, right)
        self.room = room
        return left

    def _chain(self, first: Node, level: int) -> Node:
        chain = n.Chain(" " if level == _CONCAT else self.kind, [first])
        while _LEVELS.get(self.kind) == level:
            if level != _CONCAT:
                self.advance()
                self.newlines()
            chain.operands.append(self.expression(level + 1))
        return chain

    def _unary(self) -> Node:
        if self.kind in ("!", "-", "+"):
            operator, operand = self.advance(), self.expression(_UNARY)
            if operator == "-" and isinstance(operand, n.Constant) and isinstance(operand.value, float):
                return n.Constant(-operand.value)
            return n.Unary(operator, operand)
        operand = self._primary()
        if isinstance(operand, _TARGETS):
            if self.kind in ("++", "--"):
                return n.Assignment(operand, self.advance()[0], _ONE, gives_old=True)
            if self.kind in _ASSIGNMENTS:
                return n.Assignment(operand, _ASSIGNMENTS[self.advance()], self.expression())
        return operand

    def _primary(self) -> Node:
        kind = self.kind
        if kind in ("/", "/=") or (self.source.startswith("@/", self.start) and self.take("@")):
            source = self.pattern()
            try:
                compile_regex(source, "awk")
            except PatternError as error:
                self.reject(f"{error}: /{source}/")
            return n.Constant(Typed(source)) if kind == "@" else n.Pattern(source)
        if kind == "@":
            self.fail("@include, @load, @namespace and indirect calls are not supported")
        if kind not in ("number", "string", "name", "builtin", "(", "$", "++", "--", "getline"):
            self.fail()
        is_call = self.source.startswith("(", self.end)
        text = self.advance()
        if kind in ("number", "string"):
            return n.Constant(from_source(text) if kind == "number" else unescape(text[1:-1]))
        if kind == "name":
            if is_call and self.take("("):
                return n.Call(text, self._enclosed(")"))
            return self._subscripted(n.Variable(text))
        if kind == "builtin":
            return self._builtin(text)
        if kind == "(":
            group = n.Grouping(self._enclosed(")") or self.fail())
            return group if len(group.items) == 1 or self.kind == "in" or self.printing else self.fail()
        if kind == "getline":
            target = self._getline_target()
            return n.Getline(target, "<", self.expression(_ADD)) if self.take("<") else n.Getline(target)
        self._deeper()
        operand = self._unary() if kind == "$" and self.kind in ("-", "+", "!") else self._primary()
        self.room += 1
        if kind == "$":
            if isinstance(operand, n.Field) and self.kind in ("++", "--"):  # `$$i++` counts up the inner field
                operand = n.Assignment(operand, self.advance()[0], _ONE, gives_old=True)
            return n.Field(operand)
        return n.Assignment(operand, kind[0], _ONE) if isinstance(operand, _TARGETS) else self.fail()

    def _subscripted(self, node: Node) -> Node:
        while self.take("["):
            node = n.Element(node, _subscript(self._enclosed("]") or self.fail()))
        return node

    def _getline_target(self) -> Node | None:
        return self._primary() if self.kind in ("name", "$") else None

    def _builtin(self, name: str) -> Node:
        if not self.take("("):
            # A name that gawk added may still be a parameter.
            return (
                n.Builtin(name, [])
                if name == "length"
                else self._subscripted(n.Variable(name))
                if self.context == "function"
                else self.fail()
            )
        arguments = self._enclosed(")")
        least, most = ARITIES[name]
        if not least <= len(arguments) <= most:
            self.fail(f"{len(arguments)} is invalid as number of arguments for {name}")
        if name in ("sub", "gsub") and len(arguments) == 3 and not isinstance(arguments[2], (*_TARGETS, n.Constant)):
            self.fail(f"{name} third parameter is not a changeable object")
        return n.Builtin(name, arguments)


def _subscript(items: list[Node]) -> Node:
    return items[0] if len(items) == 1 else n.Chain(",", items)
