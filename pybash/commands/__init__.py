"""The commands, one file each, in folders by kind. A command's module is imported when it first runs."""

from pybash.commands.arguments import Arguments, UsageError, either, flag, operands, option, refused
from pybash.commands.context import CommandError, Context
from pybash.commands.declaration import command
from pybash.commands.streams import Input, Output

__all__ = [
    "Arguments",
    "CommandError",
    "Context",
    "Input",
    "Output",
    "UsageError",
    "command",
    "either",
    "flag",
    "operands",
    "option",
    "refused",
]
