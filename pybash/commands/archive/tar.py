"""tar: store files in an archive, or get them back."""

from pybash.commands import CommandError, Context, Input, Output, UsageError, command
from pybash.commands.archive.compression import CODECS, BadData, Compressor, decompress, sniff
from pybash.commands.archive.tar_format import RECORD, Reader, pack, padding
from pybash.commands.archive.tar_names import Selection
from pybash.commands.archive.tar_options import Options
from pybash.commands.archive.tar_reading import Extractor, members
from pybash.commands.archive.tar_writing import Archiver, Writer
from pybash.commands.shared.sizes import human_size


async def _output(ctx: Context, path: str, how: str) -> Output:
    try:
        return ctx.stdout if path == "-" else await ctx.create(path, how)
    except OSError as error:
        raise CommandError(f"{path}: Cannot open: {error.strerror}") from None


async def _reader(ctx: Context, options: Options, plain: bool = False) -> Reader:
    try:
        source: Input = await ctx.open(options.archive)
    except OSError as error:
        raise CommandError(f"{options.archive}: Cannot open: {error.strerror}") from None
    head = await source.read(RECORD)
    source.unread(head)
    codec = None if head[257:262] == b"ustar" else await sniff(source)  # a name can look like a magic number
    if plain and (codec or options.codec):
        raise CommandError("Cannot update compressed archives")
    if not (plain or head):
        raise BadData("This does not look like a tar archive")
    if options.codec and not codec:
        raise CommandError(f"{options.archive}: not in {options.codec.name} format")
    return Reader(decompress(ctx, source, codec) if codec else source.blocks())


async def _write(ctx: Context, options: Options, selection: Selection, action: str) -> None:
    if action == "create" and not any(field in ("names", "names_file") for field, _ in options.given):
        raise UsageError("Cowardly refusing to create an empty archive")
    if action != "create" and options.archive == "-":
        raise UsageError("Options '-Aru' are incompatible with '-f -'")
    output = await _output(ctx, options.archive, "w" if action == "create" else "u")
    codec, start, times = options.codec, 0, {}
    if action != "create":
        reader = await _reader(ctx, options, plain=True)
        while member := await reader.next():
            times[member.name] = member.mtime_ns
        start = output.file.seek(reader.offset)
    elif options.by_suffix:
        codec = next((each for each in CODECS if options.archive.endswith(tuple(each.suffixes))), codec)
    compressor = codec and Compressor(ctx, output, codec, codec.level)
    writer = Writer((compressor or output).write, start)
    archiver = Archiver(
        ctx, options, writer, ctx.stderr if output is ctx.stdout else ctx.stdout, output.file.stat().ino or -1
    )
    archiver.stored_times = times if action == "update" else {}
    await archiver.store_all(selection.operands)
    await writer.finish(options.blocking)
    if compressor:
        await compressor.finish()
    if options.ignore_failed_read:
        ctx.status = 0
    await archiver.remove_stored()
    if options.totals:
        await ctx.stderr.print(f"Total bytes written: {writer.size} ({human_size(writer.size)}iB)\n")
    if selection.operands and selection.operands[-1].excluded != selection.excluded:
        await ctx.error("options to exclude files have no effect after the last name; put them before it")


async def _delete(ctx: Context, options: Options, selection: Selection) -> None:
    """The new archive is made in memory, so that a failure leaves the old one whole."""
    reader, kept = await _reader(ctx, options, plain=True), []

    async def keep(block: bytes) -> None:
        ctx.hold(len(block))
        kept.append(block)

    writer = Writer(keep)
    async for member, directory in members(ctx, reader, selection):
        if directory is None or not selection.operands:
            await writer.add(pack(member))
            while block := await reader.read():
                await writer.add(block)
            await writer.add(padding(member.size))
    await writer.finish(options.blocking)
    await (await _output(ctx, options.archive, "w")).write(b"".join(kept))


async def _run(ctx: Context, options: Options) -> None:
    if len(set(options.actions)) != 1:
        problem = "may not specify more than one" if options.actions else "must specify one of the"
        raise UsageError(f"You {problem} '-Acdtrux', '--delete' or '--test-label' option{'s' * (not options.actions)}")
    if not 0 < options.blocking <= 1 << 14 or options.strip < 0:
        raise UsageError("Invalid number")
    action, selection = options.actions[0], Selection()
    await selection.read(ctx, options)
    if action in ("create", "append", "update"):
        await _write(ctx, options, selection, action)
    elif action == "delete":
        await _delete(ctx, options, selection)
    else:
        await Extractor(ctx, options, await _reader(ctx, options)).run(action, selection)


@command("tar", failure=2, notes="For example: tar czf a.tgz DIR, tar tf a.tgz, tar xf a.tgz -C DIR.")
async def tar(ctx: Context, options: Options) -> None:
    try:
        await _run(ctx, options)
    except UsageError as error:
        raise CommandError(f"{error}\nTry 'tar --help' or 'tar --usage' for more information.") from None
    except (BadData, CommandError) as error:
        raise CommandError(f"{error}\ntar: Error is not recoverable: exiting now") from None
    if ctx.status == 2:
        await ctx.warn("Exiting with failure status due to previous errors")
