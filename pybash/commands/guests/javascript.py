"""node: run a JavaScript or TypeScript program."""

from typing import Any

from pybash.commands import Arguments, CommandError, Context, command, either, flag, operands, option
from pybash.commands.guests.bridge import run_guest
from pybash.guests import JavaScript
from pybash.text import encode

_VERSION = "v20.0.0"  # of the Node whose interfaces the guest follows


class Options(Arguments):
    stop_at_operand = True
    help_spellings = ("-h",)
    version_spellings = ("-v", "-V")
    evaluate: bool = flag("-e", "--eval", help="the first operand is the program")
    print: bool = flag("-p", "--print", help="the same, and print its value")
    check: bool = flag("-c", "--check", help="only check the syntax")
    typescript: bool = flag("--strip-types", "--experimental-strip-types", help="take the program as TypeScript")
    plain: bool = either(
        flag("-m", "--module", "--no-warnings", help="changes nothing: import and await always work"),
        option("--input-type", metavar="TYPE", choices=("module", "commonjs"), help="nor does this"),
    )
    words: list[str] = operands("ARG")


class ExecOptions(Options):
    evaluate: bool = flag("-c", "-e", "--eval", help="the first operand is the program")
    check: bool = flag("--check", help="only check the syntax")


async def _run(ctx: Context, options: Options) -> int:
    words = options.words
    job: dict[str, Any] = {"print": options.print, "check": options.check, "version": _VERSION}
    is_typescript = options.typescript or ctx.name not in ("node", "js-exec")
    if ctx.name in ("bun", "deno") and words[:1] in (["run"], ["eval"]):
        options.evaluate = words.pop(0) == "eval"
        while words and words[0].startswith(("--allow-", "-A")):  # the sandbox decides what is allowed
            words.pop(0)
    if options.evaluate or options.print:
        if not words:
            raise CommandError("-e requires an argument", 9)
        source, words = encode(words[0]), words[1 + (words[1:2] == ["--"]) :]
    elif words[:1] in ([], ["-"]):
        source = await ctx.stdin.read()
    else:
        for path in words[0], words[0] + ".js", words[0] + "/index.js":
            if (stat := await ctx.fs.probe(path)) and not stat.is_dir:
                break
        else:
            raise CommandError(f"Cannot find module '{ctx.fs.absolute(words[0])}'")
        source, job["file"] = await ctx.fs.read_bytes(path), await ctx.fs.realpath(path)
        words, is_typescript = [job["file"], *words[1:]], is_typescript or path.endswith((".ts", ".mts", ".cts"))
    chosen = ctx.process.kernel.javascript
    settings = chosen if isinstance(chosen, JavaScript) else JavaScript()
    job |= {"code": source.decode("utf-8", "replace").removeprefix("\ufeff"), "argv": [f"/usr/bin/{ctx.name}", *words]}
    job |= {"typescript": is_typescript, "bootstrap": settings.bootstrap, "tools": bool(settings.invoke_tool)}
    return await run_guest(ctx, "javascript", job, settings.memory, settings.memory)


@command("node", "bun", "deno", "ts", "typescript", usage="[OPTION]... [-e CODE | FILE | -] [ARG]...", version=_VERSION)
async def node(ctx: Context, options: Options) -> int:
    return await _run(ctx, options)


@command("js-exec", usage="[OPTION]... [-c CODE | FILE | -] [ARG]...")
async def js_exec(ctx: Context, options: ExecOptions) -> int:
    return await _run(ctx, options)
