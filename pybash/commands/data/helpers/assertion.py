"""assert: fail with a message unless a test holds."""

from pybash.commands import Arguments, Context, command, operands
from pybash.syntax.quoting import always_quote

_BINARY = ("=", "==", "!=", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef")


class Options(Arguments):
    words: list[str] = operands("WORD", least=1)


def _test_length(words: list[str]) -> int:
    """How many of the words are the test, and not the message."""
    end = 0
    while True:
        while words[end : end + 1] == ["!"]:
            end += 1
        first, second, *_ = [*words[end : end + 2], "", ""]
        end += 3 if second in _BINARY else 2 if len(first) == 2 and first[0] == "-" else 1
        if words[end : end + 1] not in (["-a"], ["-o"]):
            return end
        end += 1


@command("assert", usage="TEST [MESSAGE]", notes="TEST is as for `test`, without parentheses.", raw=True, failure=2)
async def assert_(ctx: Context, options: Options) -> int:
    words, length = options.words, _test_length(options.words)
    status = await ctx.spawn_shell("test " + " ".join(map(always_quote, words[:length]))).wait()
    if status:
        await ctx.stderr.print(f"assertion failed: {' '.join(words[length:] or words)}\n")
    return status
