"""python3: run a Python program."""

import posixpath
from typing import Any

from pybash.commands import Arguments, CommandError, Context, command, flag, operands, option, refused
from pybash.commands.guests.bridge import run_guest
from pybash.limits import MIB


class Options(Arguments):
    stop_at_operand = True
    help_spellings = ("-h",)
    version_spellings = ("-V",)
    code: str | None = option("-c", metavar="CODE", help="run CODE")
    module: str | None = option("-m", metavar="MODULE", help="run MODULE as a script")
    unbuffered: bool = flag("-u", help="write each line of output at once")
    optimize: int = flag("-O", default=0, help="skip assertions; twice, docstrings too")
    warnings: list[str] = option("-W", metavar="FILTER", help="filter warnings, as in -W ignore")
    no_env: bool = flag("-E", help="ignore variables such as PYTHONPATH")
    safe_path: bool = flag("-P", help="do not import from the script's directory")
    isolated: bool = flag("-I", help="both -E and -P")
    plain: bool = flag("-B", "-q", "-s", "-S", help="changes nothing here")
    others: None = refused("-b", "-d", "-i", "-v", "-x", "-X")
    words: list[str] = operands("ARG")

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        """What follows -c CODE or -m MODULE belongs to the program."""
        for at, word in enumerate(words):
            if words[at - 1 : at] == ["-W"]:
                continue
            if not word.startswith("-") or word in ("-", "--"):
                break
            if (rest := word[1:].lstrip("BEIOPSqsu"))[:1] in ("c", "m"):
                end = at + 1 + (len(rest) == 1)
                return [*words[:end], "--", *words[end:]] if end <= len(words) else words
        return words


@command(
    "python",
    "python3",
    usage="[OPTION]... [-c CODE | -m MODULE | FILE | -] [ARG]...",
    version="Python 3.14.0",
    failure=2,
)
async def python(ctx: Context, options: Options) -> int:
    words, here = options.words, ""
    job: dict[str, Any]
    if options.code is not None:
        job = {"code": options.code, "argv": ["-c", *words]}
    elif options.module:
        job, here = {"module": options.module, "argv": ["-m", *words]}, ctx.cwd
    elif words[:1] in ([], ["-"]):
        job = {"file": "<stdin>", "argv": words or [""]}
    else:
        path = ctx.fs.absolute(words[0])
        try:
            is_directory = (await ctx.fs.stat(path)).is_dir
        except OSError as error:
            raise CommandError(f"can't open file '{path}': [Errno {error.errno}] {error.strerror}") from None
        job = {"argv": words} | ({"module": "__main__"} if is_directory else {"file": path})
        here = path if is_directory else posixpath.dirname(await ctx.fs.realpath(path))
    env = {} if options.no_env or options.isolated else ctx.env
    job["path"] = [here] * (not (options.safe_path or options.isolated))
    job["path"] += [ctx.fs.absolute(path) for path in env.get("PYTHONPATH", "").split(":") if path]
    job |= {"unbuffered": options.unbuffered or bool(env.get("PYTHONUNBUFFERED")), "optimize": min(options.optimize, 2)}
    job["warnings"] = [*filter(None, env.get("PYTHONWARNINGS", "").split(",")), *options.warnings]
    job["encoding"] = env.get("PYTHONIOENCODING", "")
    return await run_guest(ctx, "python", job, ctx.budget.limits.memory - ctx.budget.held, 64 * MIB)
