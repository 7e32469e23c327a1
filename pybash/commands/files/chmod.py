"""chmod: change the modes of files."""

from typing import Self

from pybash.commands import CommandError, Context, UsageError, command
from pybash.commands.files.changing import ChangeOptions, change_all, reference_stat
from pybash.commands.shared.failures import Failing, quoted
from pybash.commands.shared.walk import Entry
from pybash.lazy import script_cache
from pybash.runtime.modes import apply_mode, mode_string
from pybash.syntax.quoting import quote_name

_NOTES = "MODE is octal, or clauses such as u+x,go=r: any of ugoa, then + - or =, then any of rwxXst or one of ugo."
_apply = script_cache(maxsize=256)(apply_mode)


class Options(ChangeOptions):
    dash_operands = True
    dashes_are_modes = True

    @classmethod
    def parse(cls, words: list[str]) -> Self:
        options = super().parse(words)
        options.dashes_are_modes = "--" not in words
        return options

    @classmethod
    def _knows(cls, word: str) -> bool:
        return word[1] not in "rwxXstugoa,+=01234567"


def _shown(mode: int) -> str:
    return f"{mode:04o} ({mode_string(mode)[1:]})"


@command("chmod", usage="[OPTION]... MODE FILE...", notes=_NOTES)
async def chmod(ctx: Context, options: Options) -> None:
    umask, files = ctx.fs.umask, options.files
    if options.reference is not None:
        spec = f"{(await reference_stat(ctx, options.reference)).mode & 0o7777:05o}"
    else:
        # Unless there is a --, whatever looks like an option is part of the mode, wherever it stands.
        dashed = [word for word in files if options.dashes_are_modes and word[:1] == "-" != word]
        options.files = files = [word for word in files if word not in dashed]
        spec = ",".join(dashed) or files.pop(0)
        if not files:
            raise UsageError(f"missing operand after ‘{spec}’")
    try:
        _apply(spec, 0)
    except ValueError as error:
        raise UsageError(str(error)) from None

    async def change(entry: Entry) -> None:
        path, stat = entry.path, entry.stat
        if stat.is_symlink:
            if not entry.depth:
                raise CommandError(f"cannot operate on dangling symlink {quoted(path)}")
            if options.report == "all":
                await ctx.stdout.print(f"neither symbolic link {quoted(path)} nor referent has been changed\n")
            return
        old = stat.mode & 0o7777
        new = _apply(spec, old, umask, stat.is_dir)
        with Failing("changing permissions of {}", path):
            await ctx.fs.chmod(path, new)
        if options.report and new != old:
            await ctx.stdout.print(f"mode of {quoted(path)} changed from {_shown(old)} to {_shown(new)}\n")
        elif options.report == "all":
            await ctx.stdout.print(f"mode of {quoted(path)} retained as {_shown(old)}\n")
        if spec[0] == "-" and new & ~(naive := _apply(spec, old, 0, stat.is_dir)):
            modes = f"{mode_string(new)[1:]}, not {mode_string(naive)[1:]}"
            raise CommandError(f"{quote_name(path)}: new permissions are {modes}")

    await change_all(ctx, options, "root", change)
