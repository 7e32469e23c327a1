"""Declaring a command's options, and parsing them by GNU's rules."""

from collections.abc import Callable, Sequence
from types import NoneType, UnionType
from typing import Any, ClassVar, NamedTuple, Self, get_args, get_origin, get_type_hints

from pybash.text import encode


class UsageError(Exception):
    """A wrong command line. It is printed as `NAME: message`, with a pointer to `--help`."""


class Option(NamedTuple):
    """One option under all its spellings. It sets the attribute `field`."""

    spellings: tuple[str, ...]
    help: str
    metavar: str | None = None  # None for an option that takes no value
    value: Any = True  # what an option without a value stands for
    implied: str | None = None  # makes the value optional
    choices: Sequence[str] = ()
    parse: Callable[[str], Any] | None = None
    words: int = 1
    refusal: str | None = None
    field: str = ""
    kind: type = str
    repeats: bool = False


class Operands(NamedTuple):
    metavar: str
    least: int
    most: int | None
    field: str = ""


class _Field(NamedTuple):
    options: tuple[Option, ...]
    default: Any


def flag(*spellings: str, help: str, value: Any = True, default: Any = False) -> Any:
    """An option without a value. On an `int` field it counts, and on a list it appends `value`."""
    return _Field((Option(spellings, help, value=value),), default)


def option(
    *spellings: str,
    help: str,
    metavar: str = "VALUE",
    default: Any = None,
    parse: Callable[[str], Any] | None = None,
    choices: Sequence[str] = (),
    implied: str | None = None,
    words: int = 1,
) -> Any:
    """An option with a value. On a list field it may be repeated.

    `parse` converts the text, and raises `ValueError` with the whole message; without it the annotation decides (str,
    bytes, int, float). `choices` may be abbreviated. With `implied` the value is optional, and has to be attached.
    With `words` above one the value is a tuple of that many. The spelling `-NUM` takes `-5` as the value "5".
    """
    return _Field((Option(spellings, help, metavar, None, implied, choices, parse, words),), default)


def either(*alternatives: Any, default: Any = None) -> Any:
    """Several flags and options that set one field: the last one given wins, or on a list they keep their order."""
    return _Field(tuple(option for field in alternatives for option in field.options), default)


def refused(*spellings: str, why: str = "is not supported") -> Any:
    """Options of the real tool that pybash does not have. Using one is an error that names it."""
    return _Field((Option(spellings, "", refusal=why),), None)


def operands(metavar: str, least: int = 0, most: int | None = None) -> Any:
    """The list of arguments that are not options."""
    return Operands(metavar, least, most)


def converter(kind: type, spelling: str) -> Callable[[str], Any]:
    if kind is not int and kind is not float:
        return encode if kind is bytes else str

    def number(text: str) -> Any:
        try:
            if text.isascii() and "_" not in text:
                return kind(text)
        except ValueError:
            pass
        raise ValueError(f"invalid argument ‘{text}’ for ‘{spelling}’")

    return number


class Arguments:
    """Subclass it, with an annotated attribute for each `flag`, `option`, `either`, `refused` and `operands`."""

    stop_at_operand: ClassVar[bool] = False  # for commands that run another: `env -i ls -l`
    dash_operands: ClassVar[bool] = False  # what is no known option is an operand: `seq -5`, `chmod -x`
    help_spellings: ClassVar[tuple[str, ...]] = ()  # besides --help, such as -h
    version_spellings: ClassVar[tuple[str, ...]] = ()

    declared: ClassVar[list[Option]] = []
    declared_operands: ClassVar[Operands] = Operands("", 0, 0)
    _by_spelling: ClassVar[dict[str, Option]] = {}
    _lists: ClassVar[list[str]] = []

    used: list[tuple[Option, list[str]]]
    """Each option on the command line, with the text of its value."""
    given: list[tuple[str, Any]]
    """Each option's field and value in the order of the command line. An operand appears under its field too."""

    def __init_subclass__(cls) -> None:
        cls.declared, cls._lists = list(cls.declared), list(cls._lists)
        hints = get_type_hints(cls)
        for name, field in list(vars(cls).items()):
            if isinstance(field, Operands) and name != "declared_operands":
                cls.declared_operands = field._replace(field=name)
            elif isinstance(field, _Field):
                kind = hints.get(name, str)
                repeats = get_origin(kind) is list
                if repeats or isinstance(kind, UnionType):
                    kind = next(member for member in get_args(kind) if member is not NoneType)
                cls.declared = [option for option in cls.declared if option.field != name]
                cls.declared += [option._replace(field=name, kind=kind, repeats=repeats) for option in field.options]
                cls._lists += [name] * repeats
                setattr(cls, name, field.default)
        standard = Option(("--help", *cls.help_spellings), ""), Option(("--version", *cls.version_spellings), "")
        cls._by_spelling = {spelling: option for option in (*standard, *cls.declared) for spelling in option.spellings}

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        """Override it to turn old syntax, such as `tar xf` or `tail +3`, into declared options."""
        return words

    @classmethod
    def parse(cls, words: list[str]) -> Self:
        """Raises `UsageError`, `ValueError` for a bad value, or `Asked` for `--help` and `--version`."""
        self = cls()
        self.given, self.used = [], []
        for name in cls._lists:
            setattr(self, name, [])
        metavar, least, most, field = cls.declared_operands
        found: list[str] = []
        rest = cls.rewrite(words)[::-1]
        only_operands = False
        while rest:
            word = rest.pop()
            if only_operands or len(word) < 2 or word[0] != "-" or (cls.dash_operands and not cls._knows(word)):
                found.append(word)
                self.given.append((field, word))
                only_operands = only_operands or cls.stop_at_operand
            elif word == "--":
                only_operands = True
            elif word[1] == "-":
                self._take_long(word, rest)
            else:
                self._take_short(word, rest)
        if len(found) < least:
            raise UsageError(f"missing operand after ‘{found[-1]}’" if found else "missing operand")
        if most is not None and len(found) > most:
            raise UsageError(f"extra operand ‘{found[most]}’")
        if metavar:
            setattr(self, field, found)
        return self

    @classmethod
    def _knows(cls, word: str) -> bool:
        return word[1] == "-" or word[:2] in cls._by_spelling or word in cls._by_spelling

    def _take_long(self, word: str, rest: list[str]) -> None:
        name, equals, text = word.partition("=")
        option = self._by_spelling.get(name)
        if option is None:
            matches = {long: option for long, option in self._by_spelling.items() if long.startswith(name)}
            if not matches:
                raise UsageError(f"unrecognized option '{word}'")
            if len(set(map(id, matches.values()))) > 1:
                possibilities = " ".join(f"'{long}'" for long in matches)
                raise UsageError(f"option '{word}' is ambiguous; possibilities: {possibilities}")
            name, option = matches.popitem()
        if equals and option.metavar is None and not option.refusal:
            raise UsageError(f"option '{name}' doesn't allow an argument")
        self._take(option, name, text if equals else None, rest)

    def _take_short(self, word: str, rest: list[str]) -> None:
        known = self._by_spelling
        if word in known:  # also a long name behind one dash, such as sqlite3's -header
            return self._take(known[word], word, None, rest)
        letters = word[1:]
        while letters:
            name, letters = "-" + letters[0], letters[1:]
            if name in known:
                if known[name].metavar is not None:
                    return self._take(known[name], name, letters or None, rest)
                self._take(known[name], name, None, rest)
            elif name[1] in "0123456789" and "-NUM" in known:
                after = letters.lstrip("0123456789")
                self._take(known["-NUM"], name, name[1] + letters.removesuffix(after), rest)
                letters = after
            else:
                raise UsageError(f"invalid option -- '{name[1]}'")

    def _take(self, option: Option, name: str, text: str | None, rest: list[str]) -> None:
        if option.refusal:
            raise UsageError(f"option '{name}' {option.refusal}")
        if not option.field:
            raise Asked(option.spellings[0])
        value, texts = option.value, []
        if option.metavar is not None:
            texts = [text] if text is not None else [] if option.implied is None else [option.implied]
            if len(texts) + len(rest) < option.words:
                short = len(name) == 2
                raise UsageError(
                    f"option requires an argument -- '{name[1]}'" if short else f"option '{name}' requires an argument"
                )
            while len(texts) < option.words:
                texts.append(rest.pop())
            if option.choices:
                texts = [choose(texts[0], option.choices, option.spellings[-1])]
            value = tuple(texts) if option.words > 1 else (option.parse or converter(option.kind, name))(texts[0])
        elif option.kind is int and value is True:
            value = getattr(self, option.field) + 1
        self.given.append((option.field, value))
        self.used.append((option, texts))
        if option.repeats:
            getattr(self, option.field).append(value)
        else:
            setattr(self, option.field, value)


class Asked(Exception):  # noqa: N818
    """The command line asks for `--help` or `--version`, which is the argument."""


def choose(text: str, choices: Sequence[str], spelling: str) -> str:
    """The one of `choices` that `text` is or abbreviates."""
    matches = [text] if text in choices else [choice for choice in choices if choice.startswith(text)]
    if len(matches) != 1:
        valid = "".join(f"\n  - ‘{choice}’" for choice in choices)
        problem = "ambiguous" if matches else "invalid"
        raise UsageError(f"{problem} argument ‘{text}’ for ‘{spelling}’\nValid arguments are:{valid}")
    return matches[0]
