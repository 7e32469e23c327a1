"""verify: check a file against its hash, or print the hash."""

from pybash.commands import Arguments, Context, command, flag, operands, option
from pybash.commands.sums.lists import Algorithm

_BY_LENGTH = {32: "md5", 40: "sha1", 56: "sha224", 64: "sha256", 96: "sha384", 128: "sha512"}


class Options(Arguments):
    algorithm: str | None = option(
        "-a", "--algorithm", metavar="NAME", choices=[*_BY_LENGTH.values()], help="sha256, or what HASH's length says"
    )
    generate: bool = flag("-g", "--generate", help="print the hash, as without HASH")
    quiet: bool = flag("-q", "--quiet", help="answer only with the status")
    words: list[str] = operands("WORD", least=1, most=2)


@command("verify", usage="[OPTION]... FILE [HASH]")
async def verify(ctx: Context, options: Options) -> int:
    path, expected = options.words[0], options.words[-1].strip().lower()
    checks = len(options.words) == 2 and not options.generate
    name = options.algorithm or _BY_LENGTH.get(len(expected) * checks, "sha256")
    digest = await Algorithm(name).digest(await ctx.open(path))
    if not checks:
        await ctx.stdout.print(f"{digest}  {path}\n")
    elif not options.quiet and digest == expected:
        await ctx.stdout.print(f"{path}: OK\n")
    elif not options.quiet:
        await ctx.stderr.print(f"{path}: FAILED (expected {expected}, got {digest})\n")
    return int(checks and digest != expected)
