"""What the parsers of all regex syntaxes share: a cursor, alternatives, and the numbering of groups."""

from pybash.pattern.tree import MAX_NESTING, Backreference, Group, Node, PatternError, choice, concat

MAX_REPEAT = 32767
TOO_BIG = "Regular expression too big"


class Parser:
    """Several sources may go through one parser. They become alternatives, each with back-references of its own."""

    bar = "|"
    is_posix = True

    def __init__(self, fold: bool, multiline: bool) -> None:
        self.fold = fold
        self.multiline = multiline
        self.source = ""
        self.at = self.depth = 0
        self.count = self.base = 0  # groups so far, and before this source
        self.closed: dict[int, Group] = {}
        self.names: dict[str, int] = {}
        self.referenced: set[int] = set()
        self.marks: list[int] = []  # the hidden groups that stand for \K

    def parse(self, source: str) -> Node:
        self.source, self.at, self.base = source, 0, self.count
        return self.alternatives()

    def take(self, text: str) -> bool:
        if self.source.startswith(text, self.at):
            self.at += len(text)
            return True
        return False

    def next_char(self, missing: str) -> str:
        if self.at >= len(self.source):
            raise PatternError(missing)
        self.at += 1
        return self.source[self.at - 1]

    def alternatives(self) -> Node:
        options = [self.branch()]
        while self.take(self.bar):
            options.append(self.branch())
        return choice(options, reorder=self.is_posix and not self.depth)

    def branch(self) -> Node:
        raise NotImplementedError

    def nested(self, closer: str, missing: str) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise PatternError(TOO_BIG)
        body = self.alternatives()
        if not self.take(closer):
            raise PatternError(missing)
        self.depth -= 1
        return body

    def group(self, closer: str, missing: str) -> Group:
        number = self.count = self.count + 1
        group = self.closed[number] = Group(self.nested(closer, missing), number)
        return group

    def reference(self, number: int, missing: str) -> Node:
        if number not in self.closed:
            raise PatternError(missing)
        self.referenced.add(number)
        return Backreference(self.closed[number], self.fold)

    def node(self, item: Node | str) -> Node:
        return concat([item], self.fold) if isinstance(item, str) else item


class FixedParser(Parser):
    def branch(self) -> Node:
        self.at = len(self.source)
        return self.node(self.source)
