"""mktemp: make a temporary file or directory, and print its name."""

import os

from pybash.commands import Arguments, CommandError, Context, UsageError, command, either, flag, operands, option
from pybash.commands.shared.paths import join

_LETTERS = (b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" * 5)[:256]
_ATTEMPTS = 1000


class Options(Arguments):
    directory: bool = flag("-d", "--directory", help="make a directory")
    dry_run: bool = flag("-u", "--dry-run", help="only print a name that is free")
    quiet: bool = flag("-q", "--quiet", help="say nothing if it cannot be made")
    suffix: str | None = option("--suffix", metavar="SUFFIX", help="add SUFFIX to the template")
    parent: str | None = either(
        option("-p", metavar="DIR", help="make it in DIR"),
        option("--tmpdir", metavar="DIR", implied="", help="the same; by default in $TMPDIR or /tmp"),
    )
    single_name: bool = flag("-t", help="make it in $TMPDIR, else in the directory of -p, else in /tmp")
    templates: list[str] = operands("TEMPLATE")


def _template(ctx: Context, options: Options) -> tuple[str, int, str]:
    """What comes before the Xs, their number, and what comes after."""
    if len(options.templates) > 1:
        raise UsageError("too many templates")
    template = options.templates[0] if options.templates else "tmp.XXXXXXXXXX"
    if options.suffix is not None and not template.endswith("X"):
        raise CommandError(f"with --suffix, template ‘{template}’ must end in X")
    end = template.rfind("X") + 1
    prefix, suffix = template[:end].rstrip("X"), template[end:] + (options.suffix or "")
    if end and "/" in suffix:
        raise CommandError(f"invalid suffix ‘{suffix}’, contains directory separator")
    letters = end - len(prefix)
    if letters < 3:
        raise CommandError(f"too few X's in template ‘{template}’")
    if options.single_name:
        if "/" in template:
            raise CommandError(f"invalid template, ‘{template}’, contains directory separator")
        prefix = join(ctx.env.get("TMPDIR") or options.parent or "/tmp", prefix)
    elif options.parent is not None or not options.templates:
        if template.startswith("/"):
            raise CommandError(f"invalid template, ‘{template}’; with --tmpdir, it may not be absolute")
        prefix = join(options.parent or ctx.env.get("TMPDIR") or "/tmp", prefix)
    return prefix, letters, suffix


@command("mktemp", usage="[OPTION]... [TEMPLATE]", notes="The last run of three or more Xs in TEMPLATE is made random.")
async def mktemp(ctx: Context, options: Options) -> int:
    prefix, letters, suffix = _template(ctx, options)
    reason: str | None = "File exists"
    for _ in range(_ATTEMPTS):
        path = prefix + os.urandom(letters).translate(_LETTERS).decode() + suffix
        if await ctx.fs.probe(path, False):
            continue
        try:
            if not options.dry_run:
                await (ctx.fs.mkdir(path, 0o700) if options.directory else ctx.fs.write_bytes(path, b"", "x", 0o600))
        except OSError as error:
            reason = error.strerror
            break
        await ctx.stdout.print(path + "\n")
        return 0
    if not options.quiet:
        kind = "directory" if options.directory else "file"
        await ctx.warn(f"failed to create {kind} via template ‘{prefix}{'X' * letters}{suffix}’: {reason}")
    return 1
