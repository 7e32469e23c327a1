"""install: copy files and set their mode."""

from pybash.commands import CommandError, Context, UsageError, command, flag, option, refused
from pybash.commands.files.copying import Copier
from pybash.commands.files.mkdir import make_directory, make_parents
from pybash.commands.files.targets import USAGE, Backups, TargetOptions, pair_operands
from pybash.commands.shared.failures import Failing, for_each, quoted
from pybash.commands.shared.owners import find_id
from pybash.fs.layout import GROUPS, USERS
from pybash.runtime.modes import apply_mode


class Options(TargetOptions):
    copy: bool = flag("-c", help="copy, as always")
    compare: bool = flag("-C", "--compare", help="leave a destination alone that has the same contents and mode")
    directories: bool = flag("-d", "--directory", help="make each operand as a directory, with its parents")
    parents: bool = flag("-D", help="make the directories that lead to the destination")
    group: str | None = option("-g", "--group", metavar="GROUP", help="set the group")
    mode: str = option("-m", "--mode", metavar="MODE", default="755", help="set the mode, not rwxr-xr-x")
    owner: str | None = option("-o", "--owner", metavar="OWNER", help="set the owner")
    keep_times: bool = flag("-p", "--preserve-timestamps", help="keep the sources' times")
    unsupported: None = refused("-s", "--strip", "--strip-program", "--preserve-context", "-Z", "--context")


def _number(text: str | None, known: dict[int, str], what: str) -> int | None:
    number = None if text is None else find_id(text, known)
    if text is not None and number is None:
        raise CommandError(f"invalid {what} ‘{text}’")
    return number


@command("install", usage=USAGE + " | -d DIRECTORY...")
async def install(ctx: Context, options: Options) -> None:
    fs = ctx.fs
    try:
        mode = apply_mode(options.mode, 0, is_dir=options.directories)
    except ValueError:
        raise CommandError(f"invalid mode ‘{options.mode}’") from None
    uid, gid = _number(options.owner, USERS, "user"), _number(options.group, GROUPS, "group")
    announce = "install: creating directory {}\n" * options.verbose
    copier = Copier(ctx)
    copier.remove_first, copier.verbose, copier.backups = True, options.verbose, Backups(ctx, options)
    copier.preserve = ["timestamps"] * options.keep_times

    async def set_attributes(path: str) -> None:
        with Failing("cannot change ownership of {}", path):
            await fs.chown(path, uid, gid)
            await fs.chmod(path, mode)

    async def install_directory(path: str) -> None:
        await make_parents(ctx, path, announce)
        await make_directory(ctx, path, True, announce)
        await set_attributes(path)

    async def install_file(pair: tuple[str, str]) -> None:
        source, path = pair
        with Failing("cannot stat {}", source):
            stat, existing = await fs.stat(source), await fs.probe(path, False)
            if stat.is_dir:
                raise CommandError(f"omitting directory {quoted(source)}")
            alike = options.compare and existing and existing.is_file and existing.mode & 0o7777 == mode
            if alike and stat.is_file and await fs.read_bytes(source) == await fs.read_bytes(path):
                return
        if options.parents:
            await make_parents(ctx, path, announce)
        status, ctx.status = ctx.status, 0
        await copier.copy(source, path)
        if not ctx.status:
            ctx.status = status
            await set_attributes(path)

    if not options.files:
        raise UsageError("missing file operand")
    if options.directories:
        return await for_each(ctx, options.files, install_directory)
    if options.parents and options.target_directory:
        await make_parents(ctx, options.target_directory + "/.", announce)
    await for_each(ctx, await pair_operands(ctx, options), install_file)
