"""A function's typed parameters as the options and operands of a command."""

import inspect
from collections.abc import Callable
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from pybash.commands.arguments import Arguments, UsageError, choose, converter, flag, operands, option

REQUIRED = inspect.Parameter.empty


class Parameter(NamedTuple):
    name: str
    kind: Any
    repeats: bool
    choices: dict[str, Any]
    default: Any
    help: str
    spellings: list[str]  # none for an operand
    variadic: bool

    def convert(self, text: str) -> Any:
        label = self.spellings[-1] if self.spellings else self.name.upper()
        try:
            return (
                self.choices[choose(text, list(self.choices), label)]
                if self.choices
                else converter(self.kind, label)(text)
            )
        except ValueError as error:
            raise UsageError(str(error)) from None


def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    """Those after the context."""
    declared = list(inspect.signature(function).parameters.values())[1:]
    hints = get_type_hints(function, include_extras=True) if declared else {}
    return [
        parameter(name, hints.get(name) or (type(default) if isinstance(default, int | float) else str), default, kind)
        for name, default, kind in ((source.name, source.default, source.kind) for source in declared)
    ]


def parameter(name: str, hint: Any, default: Any, passed: Any) -> Parameter:
    """`passed` is the `kind` of an `inspect.Parameter`."""
    notes: list[str] = []
    while get_origin(hint) in (Annotated, Union, UnionType):
        if get_origin(hint) is Annotated:
            hint, *notes = get_args(hint)
        else:
            hint = next(member for member in get_args(hint) if member is not NoneType)
    repeats = get_origin(hint) is list
    hint = get_args(hint)[0] if repeats else hint
    choices = {str(choice): choice for choice in get_args(hint)} if get_origin(hint) is Literal else {}
    if hint is bool and passed is not inspect.Parameter.KEYWORD_ONLY:
        hint, choices = str, {"true": True, "false": False}
    if passed is inspect.Parameter.VAR_KEYWORD or (not choices and hint not in (str, bytes, int, float, bool)):
        raise TypeError(f"a command cannot take {name}: {hint}")
    spellings = []
    if passed is inspect.Parameter.KEYWORD_ONLY:
        long = "--" + "no-" * (hint is bool and default is True) + name.rstrip("_").replace("_", "-")
        spellings = [*(note for note in notes if str(note).startswith("-")), long]
    text = " ".join(note for note in notes if isinstance(note, str) and not note.startswith("-"))
    variadic = passed is inspect.Parameter.VAR_POSITIONAL
    default = () if variadic else False if hint is bool and default is REQUIRED else default
    return Parameter(name, str if choices else hint, repeats or variadic, choices, default, text, spellings, variadic)


def declare(parameters: list[Parameter], raw: bool) -> type[Arguments]:
    positional = [parameter for parameter in parameters if not parameter.spellings]
    least = sum(parameter.default is REQUIRED for parameter in positional)
    most = None if raw or any(parameter.repeats for parameter in positional) else len(positional)
    fields: dict[str, Any] = {"operands": operands("ARG", least, most)}
    hints: dict[str, Any] = {}
    for parameter in parameters:
        field, (_, kind, repeats, choices, default, text, spellings, _) = "flag_" + parameter.name, parameter
        text = " ".join([text, *[f"({', '.join(choices)})"] * bool(choices), *["(required)"] * (default is REQUIRED)])
        hints[field] = list[kind] if repeats else kind  # type: ignore[valid-type]
        if spellings and kind is bool:
            fields[field] = flag(*spellings, help=text.strip(), value=not default)
        elif spellings:
            fields[field] = option(
                *spellings,
                help=text.strip(),
                metavar=parameter.name.upper(),
                parse=parameter.convert,
                choices=list(choices),
            )
    return type("Options", (Arguments,), fields | {"__annotations__": hints})


def bind(parameters: list[Parameter], options: Any) -> tuple[list[Any], dict[str, Any]]:
    words, keywords = list(options.operands), {}
    args: list[Any] = []
    given = {field for field, _ in options.given}
    for parameter in parameters:
        if not parameter.spellings:
            taken, words = (words, []) if parameter.repeats else (words[:1], words[1:])
            values = list(map(parameter.convert, taken))
            if not parameter.variadic:
                values = [parameter.default] if not values else [values] if parameter.repeats else values
            args += values
        elif "flag_" + parameter.name in given:
            keywords[parameter.name] = getattr(options, "flag_" + parameter.name)
        elif parameter.default is REQUIRED:
            raise UsageError(f"option '{parameter.spellings[-1]}' is required")
        else:
            keywords[parameter.name] = parameter.default
    return args, keywords
