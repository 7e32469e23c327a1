"""cp: copy files and directories."""

import re

from pybash.commands import Context, UsageError, command, either, flag, option, refused
from pybash.commands.arguments import choose
from pybash.commands.files.copying import EVERYTHING, Copier
from pybash.commands.files.mkdir import make_directory
from pybash.commands.files.targets import USAGE, Backups, TargetOptions, arrow, pair_operands, split_operands
from pybash.commands.shared.failures import Failing, for_each
from pybash.commands.shared.paths import join
from pybash.commands.shared.walk import Follow

_BASICS = "mode,ownership,timestamps"
_FOLLOW: dict[str, Follow] = {
    "archive": "never",
    "links": "never",
    "physical": "never",
    "logical": "always",
    "roots": "root",
}


def _attributes(text: str) -> set[str]:
    names = {choose(name, (*EVERYTHING, "context", "xattr", "all"), "--preserve") for name in text.split(",")}
    return set(EVERYTHING) if "all" in names else names


class Options(TargetOptions):
    archive: bool = flag("-a", "--archive", help="the same as -dR --preserve=all")
    attributes_only: bool = flag("--attributes-only", help="copy no contents")
    copy_contents: bool = flag("--copy-contents", help="read special files even with -r")
    links: bool = flag("-d", help="the same as -P --preserve=links")
    force: bool = flag("-f", "--force", help="remove a destination that cannot be opened")
    clobber: str = either(
        flag("-i", "--interactive", value="ask", help="ask before overwriting"),
        flag("-n", "--no-clobber", value="no", help="never overwrite"),
        default="yes",
    )
    roots: bool = flag("-H", help="follow the symbolic links that are operands")
    logical: bool = flag("-L", "--dereference", help="follow all symbolic links")
    physical: bool = flag("-P", "--no-dereference", help="copy symbolic links as links")
    hard: bool = flag("-l", "--link", help="make hard links instead of copies")
    symbolic: bool = flag("-s", "--symbolic-link", help="make symbolic links instead of copies")
    preserve: set[str] = either(
        flag("-p", value=set(_BASICS.split(",")), help=f"the same as --preserve={_BASICS}"),
        option("--preserve", metavar="LIST", implied=_BASICS, parse=_attributes, help="keep these; also links or all"),
    )
    no_preserve: set[str] = option("--no-preserve", metavar="LIST", parse=_attributes, help="do not keep these")
    parents: bool = flag("--parents", help="repeat each source's whole path under DIRECTORY")
    recursive: bool = flag("-R", "-r", "--recursive", help="copy directories with their contents")
    reflink: str = option(
        "--reflink", metavar="WHEN", implied="always", choices=("auto", "always", "never"), help="copies share storage"
    )
    remove_destination: bool = flag("--remove-destination", help="remove each destination first")
    sparse: str = option("--sparse", metavar="WHEN", choices=("auto", "always", "never"), help="files have no holes")
    strip_slashes: bool = flag("--strip-trailing-slashes", help="drop the slashes after each source")
    update: bool = flag("-u", "--update", help="copy only what is missing or newer")
    one_file_system: bool = flag("-x", "--one-file-system", help="stay on one filesystem; the sandbox shows only one")
    context: None = refused("-Z", "--context")


def _configure(ctx: Context, options: Options) -> Copier:
    copier = Copier(ctx)
    copier.recursive = options.recursive or options.archive
    copier.follow = "never" if copier.recursive and not options.hard else "always"
    preserve: set[str] = set()
    for field, value in options.given:
        copier.follow = _FOLLOW.get(field, copier.follow)
        if field == "no_preserve":
            preserve -= value
            copier.default_mode = copier.default_mode or "mode" in value
        elif field in ("archive", "links", "preserve"):
            preserve.update(EVERYTHING if field == "archive" else ("links",) if field == "links" else value)
    if options.hard and options.symbolic:
        raise UsageError("cannot make both hard and symbolic links")
    copier.preserve, copier.clobber, copier.update = preserve, options.clobber, options.update
    copier.force, copier.remove_first, copier.verbose = options.force, options.remove_destination, options.verbose
    copier.contents, copier.special_contents = not options.attributes_only, options.copy_contents
    copier.link = "hard" if options.hard else "symbolic" if options.symbolic else ""
    copier.backups = Backups(ctx, options)
    if copier.backups and options.clobber == "no":
        raise UsageError("options --backup and --no-clobber are mutually exclusive")
    return copier


async def _copy_with_parents(copier: Copier, source: str, directory: str) -> None:
    made = []
    for slash in re.finditer(r"(?<=[^/])/+(?=[^/])", source):
        parent = source[: slash.start()]
        path = join(directory, parent.lstrip("/"))
        with Failing("failed to get attributes of {}", parent):
            stat = await copier.fs.stat(parent)
        if await make_directory(copier.ctx, path, may_exist=True):
            made.append((stat, path))
            if copier.verbose:
                await copier.ctx.stdout.print(arrow(parent, path).replace("'", ""))
    await copier.copy(source, join(directory, source.lstrip("/")))
    for stat, path in reversed(made):
        if not copier.default_mode:
            await copier.fs.chmod(path, stat.mode & ~copier.fs.umask)
        await copier.keep_attributes(stat, path)


@command("cp", usage=USAGE)
async def cp(ctx: Context, options: Options) -> None:
    copier = _configure(ctx, options)
    if options.strip_slashes:
        options.files = [path.rstrip("/") or path for path in options.files[:-1]] + options.files[-1:]
    if options.parents:
        sources, directory, into = await split_operands(ctx, options)
        if not into:
            raise UsageError("with --parents, the destination must be a directory")
        return await for_each(ctx, sources, lambda source: _copy_with_parents(copier, source, directory))
    pairs = await pair_operands(ctx, options)
    source, path = pairs[0]
    if source == path and options.force and copier.backups and (stat := await ctx.fs.probe(path)) and stat.is_file:
        pairs[0] = await copier.backups.make(path, ""), path  # the way to ask for just a backup
    await for_each(ctx, pairs, lambda pair: copier.copy(*pair))
