"""find: search trees of files."""

from pybash.commands import Arguments, CommandError, Context, command, operands
from pybash.commands.files.find_expression import Parser
from pybash.commands.files.find_state import Quit, Search
from pybash.commands.shared.walk import Follow, Messages, walk
from pybash.text import decode

_FOLLOW: dict[str, Follow] = {"-P": "never", "-H": "root", "-L": "always"}
_NOTES = """Operators: ( EXPR ), ! or -not, -a or -and (implied), -o or -or, and the comma.
Options: -depth -maxdepth N -mindepth N -daystart -follow -regextype TYPE -files0-from FILE -xdev -mount -noleaf
Tests, where N may be +N or -N:
  -name -iname -path -ipath -wholename -lname -ilname GLOB, -regex -iregex REGEX, -type -xtype [fdlpc]
  -empty -readable -writable -executable -true -false -nouser -nogroup -fstype TYPE -perm [-/]MODE
  -size N[cwbkMG] -links N -inum N -uid N -gid N -user NAME -group NAME -samefile FILE
  -mtime -atime -ctime -mmin -amin -cmin -used N, -newer -anewer -cnewer FILE, -newerXY REFERENCE
Actions: -print -print0 -printf FORMAT -ls -fprint -fprint0 -fls FILE -fprintf FILE FORMAT -delete -prune -quit
  -exec -execdir -ok -okdir COMMAND ;    -exec -execdir COMMAND {} +"""


class Options(Arguments):
    words: list[str] = operands("WORD")


async def _search(search: Search, roots: list[str], parser: Parser) -> None:
    ctx, output = search.ctx, search.output
    test, waits = await parser.parse()
    if search.roots_file is not None:
        if roots:
            raise CommandError("file operands cannot be combined with -files0-from")
        roots = list(map(decode, await (await ctx.open(search.roots_file)).read_lines(b"\0")))
    cannot = "‘{path}’: {reason}"
    loop = "File system loop detected; ‘{path}’ is part of the same file system loop as ‘{ancestor}’."
    messages = Messages(cannot, cannot, loop, output.flush)
    lowest, deepest, contents_first = search.min_depth, search.max_depth, search.contents_first
    try:
        for root in roots or ["."] * (search.roots_file is None):
            search.root = root
            async for entry in walk(ctx, root, search.follow, contents_first, messages):
                if entry.depth >= deepest:
                    entry.descend = False
                if entry.depth < lowest or (contents_first and entry.descend and not entry.leaving):
                    continue
                if waits:
                    await test(entry)
                else:
                    test(entry)
                if len(output) > output.FULL:
                    await output.flush()
    except Quit:
        pass
    for finish in search.finishers:
        await finish()
    await output.flush()


@command("find", usage="[-H | -L | -P] [PATH]... [EXPRESSION]", notes=_NOTES, raw=True)
async def find(ctx: Context, options: Options) -> None:
    search, rest = Search(ctx), options.words[::-1]
    while rest and (rest[-1] in _FOLLOW or rest[-1] == "--" or rest[-1].startswith("-O")):
        search.follow = _FOLLOW.get(rest.pop(), search.follow)
    roots = []
    while rest and rest[-1] not in ("(", "!") and (rest[-1][:1] != "-" or rest[-1] == "-"):
        roots.append(rest.pop())
    try:
        await _search(search, roots, Parser(search, rest))
    except ValueError as error:
        raise CommandError(str(error)) from None
