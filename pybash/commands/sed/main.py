"""sed: edit a stream of lines with a script."""

import os
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from pybash.commands import Arguments, CommandError, Context, Input, command, either, flag, operands, option, refused
from pybash.commands.sed.compiler import Program, compile_script
from pybash.commands.sed.editor import Editor, Sink
from pybash.commands.sed.parser import Parser
from pybash.commands.sed.script import Piece
from pybash.kernel.files import RegularFile
from pybash.lazy import script_cache
from pybash.text import decode

USAGE = "[OPTION]... {SCRIPT | -e SCRIPT | -f FILE}... [FILE]..."
_MAX_SCRIPT = 1 << 20  # Python's compiler cannot be interrupted, and takes seconds over more


class Options(Arguments):
    quiet: bool = flag("-n", "--silent", "--quiet", help="print only what the script prints")
    pieces: list[Any] = either(
        option("-e", "--expression", metavar="SCRIPT", parse=Piece, help="add SCRIPT to the commands"),
        option("-f", "--file", metavar="FILE", parse=lambda path: Piece("", path), help="add the commands in FILE"),
    )
    extended: bool = flag("-E", "-r", "--regexp-extended", help="use extended regular expressions")
    suffix: str | None = option(
        "-i", "--in-place", metavar="SUFFIX", implied="", help="edit files; keep copies with SUFFIX"
    )
    follow: bool = flag("--follow-symlinks", help="with -i, edit what a link points to")
    width: int = option("-l", "--line-length", metavar="N", default=70, help="wrap the output of l at N columns")
    separate: bool = flag("-s", "--separate", help="treat each file as a stream of its own")
    null_data: bool = flag("-z", "--zero-terminated", "--null-data", help="lines end with a zero byte")
    unbuffered: bool = flag("-u", "--unbuffered", help="read no further than the current line")
    sandbox: bool = flag("--sandbox", help="refuse the commands e, r and w")
    binary: bool = flag("-b", "--binary", help="keep carriage returns (always so)")
    unsupported: None = refused("--debug", "--posix")
    files: list[str] = operands("FILE")


@script_cache(maxsize=256)
def _compile(
    pieces: tuple[Piece, ...], extended: bool, sandbox: bool, quiet: bool, end: str, nesting: int
) -> tuple[Program, list[str]]:
    parser = Parser(pieces, extended, sandbox, nesting)
    if len(parser.source) > _MAX_SCRIPT:
        raise CommandError(f"the script is longer than {_MAX_SCRIPT} characters")
    quiet |= parser.source.partition("\n")[0] == "#n"
    return compile_script(parser.parse(), quiet, end), parser.written


async def _load(ctx: Context, piece: Piece) -> Piece:
    if piece.path is None:
        return piece
    try:
        return piece._replace(text=decode(await (await ctx.open(piece.path)).read()).removesuffix("\n"))
    except OSError as error:
        raise CommandError(f"couldn't open file {piece.path}: {error.strerror}", 4) from None


async def _sources(ctx: Context, paths: list[str]) -> AsyncIterator[Input]:
    for path in paths:
        try:
            source = await ctx.open(path)
        except IsADirectoryError:
            raise CommandError(f"read error on {path}: Is a directory", 4) from None
        except OSError as error:
            ctx.status = 2
            await ctx.warn(f"can't read {path}: {error.strerror}")
            continue
        yield source
        ctx.release(source.file)


async def _edit_in_place(ctx: Context, editor: Editor, program: Program, path: str, options: Options) -> int | None:
    """The result is written beside the file and then takes its name, so a failure loses nothing."""
    fs, path = ctx.fs, "./-" if path == "-" else path
    try:
        stat = await fs.stat(path)
        if stat.is_file:
            ctx.release((await ctx.open(path)).file)
    except OSError as error:
        ctx.status = 2
        await ctx.warn(f"can't read {path}: {error.strerror}")
        return None
    if not stat.is_file:
        raise CommandError(f"couldn't edit {path}: not a regular file", 4)
    target = await fs.realpath(path) if options.follow else path
    directory, slash, _ = target.rpartition("/")
    temporary = f"{directory}{slash}sed{os.urandom(3).hex()}"
    try:
        output = await ctx.create(temporary, "x", 0o600)
    except OSError as error:
        raise CommandError(f"couldn't open temporary file {temporary}: {error.strerror}", 4) from None
    try:
        editor.begin(_sources(ctx, [path]), Sink(output, editor.end))
        status = await program(editor)
        await editor.sink.flush()
        await fs.chmod(temporary, stat.mode & 0o7777)
        if suffix := options.suffix:
            backup = suffix.replace("*", target) if "*" in suffix else target + suffix
            await fs.rename(target, backup)
        await fs.rename(temporary, target)
    except BaseException as error:
        with suppress(OSError):
            fs.storage.unlink(fs.absolute(temporary))
        if isinstance(error, OSError):
            raise CommandError(f"cannot rename {path}: {error.strerror}", 4) from None
        raise
    ctx.release(output.file)
    return status


@command("sed", usage=USAGE, version="sed (GNU sed) 4.9")
async def sed(ctx: Context, options: Options) -> int:
    if not options.pieces and not options.files:
        await ctx.stderr.print(f"Usage: sed {USAGE}\n")
        return 1
    pieces = tuple([await _load(ctx, piece) for piece in options.pieces]) or (Piece(options.files.pop(0)),)
    end = "\0" if options.null_data else "\n"
    program, written = _compile(
        pieces, options.extended, options.sandbox, options.quiet, end, ctx.budget.limits.nesting
    )
    editor = Editor(ctx, end, options.width, options.unbuffered)
    for path in written:
        await editor.create(path)
    if options.suffix is not None and not options.files:
        raise CommandError("no input files", 4)
    paths = options.files or ["-"]
    origin = ctx.stdin.file.seek(0, os.SEEK_CUR) if isinstance(ctx.stdin.file, RegularFile) else None
    for stream in [[path] for path in paths] if options.separate or options.suffix is not None else [paths]:
        if options.suffix is not None:
            status = await _edit_in_place(ctx, editor, program, stream[0], options)
        else:
            editor.begin(_sources(ctx, stream), editor.stdout)
            try:
                status = await program(editor)
            except CommandError:
                await editor.sink.flush()
                raise
            await editor.sink.flush()
        if status is not None:
            if origin is not None:
                editor.give_back(origin)
            return ctx.status or status & 255
    return ctx.status
