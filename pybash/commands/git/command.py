"""git: keep versions of files."""

import shlex
import struct
import zlib
from importlib import import_module

from dulwich.errors import ApplyDeltaError, FileFormatException

from pybash.commands import Arguments, CommandError, Context, UsageError, command, flag, operands, option
from pybash.commands.arguments import Asked
from pybash.commands.git import SUBCOMMANDS
from pybash.commands.git.base import DECLARED, GitError, fatal
from pybash.commands.git.repository import Repository
from pybash.pattern import PatternError

_VERSION = "git version 2.39.5 (pybash)"
_MODULES = {name: module for module, names in SUBCOMMANDS.items() for name in names.split()}
_NOTES = f"Commands: {', '.join(sorted(_MODULES))}.\n`git COMMAND --help` lists a command's options."
# What the readers of git's files raise for a damaged one.
_DAMAGE = (ApplyDeltaError, AssertionError, FileFormatException, LookupError, ValueError, struct.error, zlib.error)


class Options(Arguments):
    stop_at_operand = True
    help_spellings = ("-h",)
    version_spellings = ("-v",)
    directories: list[str] = option("-C", metavar="DIR", help="start in DIR")
    settings: list[str] = option("-c", metavar="NAME=VALUE", help="set a configuration variable for this run")
    no_pager: bool = flag("-P", "--no-pager", "--no-optional-locks", help="changes nothing here")
    words: list[str] = operands("COMMAND")


async def _dispatch(ctx: Context, options: Options) -> int:
    name, *words = options.words
    if name == "help" and not words:
        raise Asked("--help")
    if name == "version":
        raise Asked("--version")
    if name == "help":
        name, words = words[0], ["--help"]
    fs = ctx.fs
    for directory in filter(None, options.directories):
        try:
            fs = await fs.at(directory)
        except OSError as error:
            raise fatal(f"cannot change to '{directory}': {error.strerror}") from None
    repo = Repository(ctx, fs, options.settings)
    await repo.discover()
    if name not in _MODULES and (alias := repo.setting(f"alias.{name.lower()}")):
        if alias.startswith("!"):
            return await ctx.run(["sh", "-c", alias[1:] + ' "$@"' * bool(words), name, *words], cwd=repo.top or fs.cwd)
        name, *words = *shlex.split(alias), *words
    if name not in _MODULES:
        raise GitError(f"git: '{name}' is not a git command that pybash has. See 'git --help'.")
    import_module(f"pybash.commands.git.{_MODULES[name]}")
    declared, needs_repository = DECLARED[name]
    try:
        arguments = declared.parse(words)
    except Asked:
        await ctx.stdout.print(declared.help())
        return 0
    except (UsageError, CommandError) as error:
        raise GitError(f"error: {error}\nSee 'git {name} --help' for the options that pybash has.", 129) from None
    if needs_repository:
        repo.require()
    return await declared.body(repo, arguments) or 0  # type: ignore[arg-type]


@command("git", usage="[-C DIR] [-c NAME=VALUE] COMMAND [ARG]...", notes=_NOTES, failure=128, version=_VERSION)
async def git(ctx: Context, options: Options) -> int:
    if not options.words:
        raise UsageError("missing command")
    try:
        return await _dispatch(ctx, options)
    except GitError as error:
        failure = error
    except (PatternError, CommandError) as error:
        failure = fatal(str(error))
    except _DAMAGE as error:
        failure = fatal(f"the repository is damaged: {error!r}")
    await ctx.stderr.print(f"{failure}\n")
    return failure.status
