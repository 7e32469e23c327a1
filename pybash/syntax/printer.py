"""Printing commands as bash does for `declare -f`, `jobs` and BASH_COMMAND."""

from pybash.syntax import nodes
from pybash.syntax.nodes import Assignment, Body, Command, HereDocument, Redirect, Test, Word


def show_function(name: str, body: Command) -> str:
    return _Printer().function(name, body, "")


def show_command(command: Command) -> str:
    return _Printer().command(command, "")


def show_head(command: Command) -> str:
    """What the DEBUG trap sees of a command: for a loop or `case`, only its first line."""
    match command:
        case nodes.For():
            return f"{command.keyword} {command.name} in {_words(command.words)}"
        case nodes.Case():
            return f"case {command.subject.text} in "
    return show_command(command)


def _words(words: tuple[Word | Assignment, ...]) -> str:
    return " ".join(map(_word, words))


def _word(word: Word | Assignment) -> str:
    if isinstance(word, Assignment) and word.elements is not None:
        return f"{word.text.partition('=(')[0]}=({_words(word.elements)})"
    return word.text.replace("\\\n", "") if "'" not in word.text else word.text


def _test(test: Test) -> str:
    match test:
        case nodes.UnaryTest(operator, operand):
            return f"{operator} {operand.text}"
        case nodes.BinaryTest(operator, left, right):
            return f"{left.text} {operator} {right.text}"
        case nodes.CompoundTest("!", (operand,)):
            return f"! {_test(operand)}"
        case nodes.CompoundTest("(", (operand,)):
            return f"( {_test(operand)} )"
    return f" {test.operator} ".join(map(_test, test.operands))


class _Printer:
    def __init__(self) -> None:
        self.documents: list[HereDocument] = []
        self.in_function = False

    def flush(self) -> str:
        """The here-documents of the line so far."""
        text = "".join(f"{document.text}{document.delimiter}\n" for document in self.documents)
        self.documents = []
        return text and "\n" + text

    def function(self, name: str, body: Command, indent: str) -> str:
        self.in_function = True
        redirects: tuple[Redirect, ...] = ()
        if isinstance(body, nodes.Redirected) and isinstance(body.command, nodes.Group):
            redirects, body = body.redirects, body.command
        group = body if isinstance(body, nodes.Group) else nodes.Group((body,), 0, 0)
        text = f"{name} () \n{indent}{self.command(group, indent)}"
        return " ".join([text, *map(self.redirect, redirects)]) + self.flush().removesuffix("\n")

    def body(self, body: Body, indent: str, last: str = "") -> str:
        """`last` ends the last command, unless something else has."""
        text = ""
        for place, command in enumerate(body, 1):
            text += self.command(command, indent)
            more = place < len(body)
            if self.documents:
                text += self.flush() + f"\n{indent}" * more
            elif isinstance(command, nodes.Background):
                text += " " * more
            else:
                text += last if not more else f";\n{indent}" if self.in_function else "; "
        return text

    def block(self, body: Body, indent: str, last: str = ";") -> str:
        return f"\n{indent}    {self.body(body, indent + '    ', last)}\n{indent}"

    def redirect(self, redirect: Redirect) -> str:
        fd, operator, target = redirect.fd, redirect.operator, redirect.target.text
        default = 0 if operator[0] == "<" else 1
        if operator in ("<&", ">&") and (target == "-" or target.isdigit()):
            return f"{default if fd is None else fd if isinstance(fd, int) else f'{{{fd}}}'}{operator}{target}"
        prefix = f"{{{fd}}}" if isinstance(fd, str) else "" if fd in (None, default) else str(fd)
        prefix = prefix or "0" * (operator == "<>")
        if document := redirect.document:
            self.documents.append(document)
            return prefix + operator + (f"'{document.delimiter}'" if document.quoted else target)
        return f"{prefix}{operator}{' ' * (operator not in ('<&', '>&'))}{target}"

    def joined(self, first: Command, rest: list[tuple[str, Command]], indent: str) -> str:
        text = self.command(first, indent)
        for operator, command in rest:
            text += f" {operator}{self.flush()} " + self.command(command, indent)
        return text

    def conditional(self, branches: tuple[tuple[Body, Body], ...], otherwise: Body, indent: str) -> str:
        (condition, then), *others = branches
        text = f"if {self.body(condition, indent, ';')} then{self.block(then, indent)}"
        if others:
            otherwise = (nodes.If(tuple(others), otherwise, 0, 0),)
        return text + (f"else{self.block(otherwise, indent)}fi" if otherwise else "fi")

    def command(self, command: Command, indent: str) -> str:
        match command:
            case nodes.Simple(assignments, words, redirects):
                return " ".join([*map(_word, assignments + words), *map(self.redirect, redirects)])
            case nodes.Pipeline(commands, negated, timed):
                text = self.joined(commands[0], [("|", stage) for stage in commands[1:]], indent) if commands else ""
                return f"{timed} " * bool(timed) + "! " * negated + text
            case nodes.AndOr(first, rest):
                return self.joined(first, list(rest), indent)
            case nodes.Background(inner):
                return self.command(inner, indent) + " &"
            case nodes.Redirected(inner, redirects):
                return " ".join([self.command(inner, indent), *map(self.redirect, redirects)])
            case nodes.Group(body):
                return (
                    f"{{ {self.block(body, indent, '') if self.in_function else self.body(body, indent, ';') + ' '}}}"
                )
            case nodes.Subshell(body):
                return f"( {self.body(body, indent)} )"
            case nodes.If(branches, otherwise):
                return self.conditional(branches, otherwise, indent)
            case nodes.While(keyword, condition, body):
                return f"{keyword} {self.body(condition, indent, ';')} do{self.block(body, indent)}done"
            case nodes.For(body=body):
                return f"{show_head(command)};\n{indent}do{self.block(body, indent)}done"
            case nodes.ArithmeticFor(initial, check, step, body):
                clauses = "; ".join(clause.expression.text for clause in (initial, check, step))
                return f"for (({clauses}))\n{indent}do{self.block(body, indent)}done"
            case nodes.Case(items=items):
                text, inside = show_head(command), indent + "    "
                for patterns, body, terminator in items:
                    text += f"\n{inside}{' | '.join(pattern.text for pattern in patterns)})"
                    text += (self.block(body, inside, "") if body else f"\n\n{inside}") + terminator
                return f"{text}\n{indent}esac"
            case nodes.Arithmetic(expression):
                return f"(({expression.text}))"
            case nodes.Conditional(test):
                return f"[[ {_test(test)} ]]"
            case nodes.FunctionDefinition(name, inner):
                return "function " + self.function(name, inner, indent)
            case nodes.Coprocess(name, inner):
                return "coproc " + f"{name} " * (not isinstance(inner, nodes.Simple)) + self.command(inner, indent)
