"""unzip: list, test or extract the members of a zip archive."""

from stat import S_ISLNK
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from pybash.commands import Arguments, CommandError, Context, Output, command, either, flag, operands, option, refused
from pybash.commands.archive.unpacking import make_room
from pybash.commands.archive.zip_format import DAMAGE, any_of, load, saving
from pybash.commands.shared.paths import join
from pybash.fs.base import MAX_PATH
from pybash.kernel.files import BLOCK, Device
from pybash.runtime.clock import SECOND, from_wall, wall_seconds
from pybash.text import decode


class Options(Arguments):
    help_spellings = ("-h", "-hh")
    action: str = either(
        flag("-l", value="list", help="list the members"),
        flag("-v", value="details", help="list them with their compression"),
        flag("-Z1", value="names", help="list only their names"),
        flag("-t", value="test", help="check them"),
        flag("-p", value="pipe", help="extract to standard output"),
        flag("-c", value="show", help="the same, with their names"),
        flag("-z", value="comment", help="print the archive's comment"),
    )
    directory: str | None = option("-d", metavar="DIR", help="extract into DIR")
    overwrite: bool | None = either(
        flag("-o", help="overwrite files without asking"), flag("-n", value=False, help="never overwrite")
    )
    newer: str = either(
        flag("-u", value="update", help="extract only what is missing or newer"),
        flag("-f", value="freshen", help="extract only what is newer than an existing file"),
    )
    junk: bool = flag("-j", help="make no directories")
    quiet: int = flag("-q", default=0, help="print less; twice for still less")
    ignore_case: bool = flag("-C", help="match patterns in any case")
    exclude: bool = flag("-x", help="leave out what matches the patterns that follow")
    password: bytes | None = option("-P", metavar="PASSWORD", help="decrypt with PASSWORD")
    unsupported: None = refused("-Z", "-a", "-b", "-L", "-X", "-K", "-M", "-T", "-U", "-V", "-D", "-O", "-I")
    words: list[str] = operands("WORD", least=1)


def _listing(members: list[ZipInfo], options: Options) -> str:
    def when(info: ZipInfo) -> str:
        return "{:04}-{:02}-{:02} {:02}:{:02}".format(*info.date_time)

    size, packed = sum(info.file_size for info in members), sum(info.compress_size for info in members)
    files = f"{len(members)} file{'s' * (len(members) != 1)}"
    if options.action == "list":
        head = "  Length      Date    Time    Name\n---------  ---------- -----   ----\n"
        rows = [f"{info.file_size:9}  {when(info)}   {info.filename}\n" for info in members]
        foot = f"---------{' ' * 21}-------\n{size:9}{' ' * 21}{files}\n"
    else:
        head = " Length   Method    Size  Cmpr    Date    Time   CRC-32   Name\n"
        head += "--------  ------  ------- ---- ---------- ----- --------  ----\n"
        rows = [
            f"{info.file_size:8}  {'Defl:N' if info.compress_type else 'Stored'} {info.compress_size:8} "
            f"{saving(info.compress_size, info.file_size):3}% {when(info)} {info.CRC:08x}  {info.filename}\n"
            for info in members
        ]
        foot = f"--------          -------  ---{' ' * 28}-------\n"
        foot += f"{size:8}{packed:17} {saving(packed, size):3}%{' ' * 28}{files}\n"
    return "".join(rows) if options.quiet > 1 else head + "".join(rows) + foot


class Unpacker:
    def __init__(self, ctx: Context, options: Options, archive: ZipFile) -> None:
        self.ctx = ctx
        self.options = options
        self.archive = archive
        self.links: dict[str, str] = {}  # made last, so that no member can be written through one
        self.directories: dict[str, ZipInfo] = {}

    async def say(self, text: str) -> None:
        if not self.options.quiet:
            await self.ctx.stdout.print(text)

    async def _copy(self, info: ZipInfo, output: Output) -> None:
        with self.archive.open(info, pwd=self.options.password) as member:
            while block := member.read(BLOCK):
                await output.write(block)

    def _mtime(self, info: ZipInfo) -> int:
        return from_wall(wall_seconds(*info.date_time), self.ctx.env.get("TZ")) * SECOND

    async def _may_replace(self, path: str) -> bool:
        options = self.options
        if options.overwrite is not None:
            return options.overwrite
        await self.ctx.stderr.print(f"replace {path}? [y]es, [n]o, [A]ll, [N]one: ")
        answer = (await self.ctx.stdin.read_line())[:1]
        if answer in (b"A", b"N", b""):
            options.overwrite = answer == b"A"
            self.ctx.status = self.ctx.status or int(not answer)
        return answer in (b"y", b"Y", b"A")

    async def unpack(self, info: ZipInfo) -> None:
        ctx, options = self.ctx, self.options
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile would unpack the others without bound
            raise ValueError("unsupported compression method")
        verb = "  inflating" if info.compress_type else " extracting"
        if options.action == "test":
            await self._copy(info, Output(Device(), ctx.budget))
            await self.say(f"    testing: {info.filename:<22}   OK\n")
        elif options.action:
            await self.say(f"{verb}: {info.filename:<22}  \n")
            await self._copy(info, ctx.stdout)
            await self.say("\n")
        else:
            await self._extract(info, verb)

    async def _extract(self, info: ZipInfo, verb: str) -> None:
        ctx, fs, options, mode = self.ctx, self.ctx.fs, self.options, info.external_attr >> 16
        names = [name for name in info.filename.split("/") if name not in ("", ".", "..")]
        if not names or (options.junk and info.is_dir()):
            return
        if ".." in info.filename.split("/") and not (options.junk or options.quiet):
            ctx.status = ctx.status or 1
            await self.say(f'warning:  skipped "../" path component(s) in {info.filename}\n')
        path = names[-1] if options.junk else "/".join(names)
        path = join(options.directory, path) if options.directory else path
        old = await fs.probe(path, False)
        if (options.newer == "freshen" and not old) or (old and options.newer and old.mtime_ns >= self._mtime(info)):
            return
        if info.is_dir():
            if not old:
                await fs.makedirs(path)
                self.directories[path] = info
                await self.say(f"   creating: {path}/\n")
        elif not old or await self._may_replace(path):
            if S_ISLNK(mode):
                with self.archive.open(info, pwd=options.password) as member:
                    self.links[path] = decode(member.read(MAX_PATH))
                return await self.say(f"    linking: {path:<22}  -> {self.links[path]} \n")
            file = await make_room(fs, path, lambda: fs.open(path, "x"))
            try:
                await self._copy(info, Output(file, ctx.budget))
            finally:
                file.close()
            await self._restore(path, info)
            await self.say(f"{verb}: {path:<22}  \n")

    async def _restore(self, path: str, info: ZipInfo) -> None:
        await self.ctx.fs.utime(path, mtime := self._mtime(info), mtime)
        mode = info.external_attr >> 16 & 0o777
        if mode and mode != (0o777 if info.is_dir() else 0o666) & ~self.ctx.fs.umask | 0o300 * info.is_dir():
            await self.ctx.fs.chmod(path, mode)

    async def finish(self) -> None:
        fs = self.ctx.fs
        if self.links:
            await self.say("finishing deferred symbolic links:\n")
        for path, target in self.links.items():
            if not any(path[:end] in self.links for end, char in enumerate(path) if char == "/"):
                await make_room(fs, path, lambda: fs.symlink(target, path))  # noqa: B023 - called at once
                await self.say(f"  {path:<22} -> {target}\n")
        for path, info in reversed(self.directories.items()):
            await self._restore(path, info)


@command("unzip", usage="[OPTION]... ARCHIVE [PATTERN]... [-x PATTERN...]", failure=10)
async def unzip(ctx: Context, options: Options) -> None:
    fields = [field for field, _ in options.given if field in ("words", "exclude")]
    cut = max(1, fields.index("exclude")) if options.exclude else len(fields)
    (path, *patterns), excluded = options.words[:cut], any_of(options.words[cut:], options.ignore_case)
    paths = [each for each in (path, path + ".zip") if (stat := await ctx.fs.probe(each)) and not stat.is_dir]
    if not paths:
        raise CommandError(f" cannot find or open {path}, {path}.zip or {path}.ZIP.", 9)
    path = paths[0]
    options.quiet += 2 * (options.action in ("pipe", "names"))
    await ctx.stdout.print(f"Archive:  {path}\n" * (not options.quiet))
    try:
        archive = await load(ctx, path)
    except DAMAGE:
        raise CommandError(f"cannot find the zipfile directory in {path}", 9) from None
    if not archive.infolist():
        await ctx.stderr.print(f"warning [{path}]:  zipfile is empty\n")
        ctx.status = 1
        return
    wanted, unpacker = any_of(patterns or ["*"], options.ignore_case), Unpacker(ctx, options, archive)
    members = [info for info in archive.infolist() if wanted(info.filename) and not excluded(info.filename)]
    if archive.comment:
        await unpacker.say(decode(archive.comment).removesuffix("\n") + "\n")
    if options.action in ("list", "details", "names"):
        names = "".join(info.filename + "\n" for info in members)
        await ctx.stdout.print(names if options.action == "names" else _listing(members, options))
    elif options.action != "comment":
        for info in members:
            await ctx.budget.pause()
            try:
                await unpacker.unpack(info)
            except (*DAMAGE, OSError) as error:
                await ctx.warn(
                    f"{info.filename}: {getattr(error, 'strerror', None) or 'damaged, encrypted or not deflated'}"
                )
                ctx.status = 50 if isinstance(error, OSError) else 2
        await unpacker.finish()
    for pattern in patterns:
        if not any(map(any_of([pattern], options.ignore_case), archive.namelist())):
            await ctx.stderr.print(f"caution: filename not matched:  {pattern}\n")
            ctx.status = ctx.status or 11
    if options.action == "test" and options.quiet < 2:
        verdict = "At least one error was detected in" if ctx.status else "No errors detected in compressed data of"
        await ctx.stdout.print(f"{verdict} {path}.\n")
