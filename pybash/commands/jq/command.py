"""jq: filter and transform JSON."""

import re
from operator import length_hint

from pybash.commands import (
    Arguments,
    CommandError,
    Context,
    UsageError,
    command,
    either,
    flag,
    operands,
    option,
    refused,
)
from pybash.commands.jq.engine import Engine, Program, compile_program
from pybash.commands.jq.inputs import Inputs, text_of
from pybash.commands.jq.machine import Halt
from pybash.commands.jq.nodes import CompileError
from pybash.commands.jq.paths import NOTHING
from pybash.commands.jq.reader import JsonError, parse_json, values_in
from pybash.commands.jq.values import JqError, Value
from pybash.commands.jq.writer import COLORS, Style, to_json, write_all, writer
from pybash.limits import LimitExceeded
from pybash.text import encode

_BUFFER = 1 << 16
_MOST_WAITING = 256


def _indent(text: str) -> str:
    if not re.fullmatch(r"-1|[0-7]", text):
        raise UsageError("--indent takes a number between -1 and 7")
    return "\t" if text == "-1" else " " * int(text)


class Options(Arguments):
    help_spellings = ("-h",)
    version_spellings = ("-V",)
    no_input: bool = flag("-n", "--null-input", help="use null as the one input")
    raw_input: bool = flag("-R", "--raw-input", help="read each line as a string")
    slurp: bool = flag("-s", "--slurp", help="read all inputs into one array, or with -R one string")
    indent: str | None = either(
        flag("-c", "--compact-output", value=None, help="print each output on one line"),
        flag("--tab", value="\t", help="indent with tabs"),
        option("--indent", metavar="N", parse=_indent, help="indent with N spaces"),
        default="  ",
    )
    raw: bool = flag("-r", "--raw-output", help="print strings without quotes")
    raw_nul: bool = flag("--raw-output0", help="as -r, with NUL after each output")
    joined: bool = flag("-j", "--join-output", help="as -r, with nothing after each output")
    ascii: bool = flag("-a", "--ascii-output", help="escape all that is not ASCII")
    sort_keys: bool = flag("-S", "--sort-keys", help="print objects' keys in order")
    color: bool = flag("-C", "--color-output", help="color the output")
    monochrome: bool = flag("-M", "--monochrome-output", help="do not color the output")
    unbuffered: bool = flag("--unbuffered", help="write each output at once")
    binary: bool = flag("-b", "--binary", help="has no effect")
    streamed: bool = flag("--stream", help="read inputs as [path, leaf] events")
    sequence: bool = flag("--seq", help="put RS before each output, and allow it in the input")
    from_file: bool = flag("-f", "--from-file", help="take FILTER as the name of a file that has the program")
    library: list[str] = option("-L", "--library-path", metavar="DIR", help="look for modules in DIR")
    arg: list[tuple[str, str]] = option("--arg", metavar="NAME TEXT", words=2, help="set $NAME to a string")
    argjson: list[tuple[str, str]] = option("--argjson", metavar="NAME JSON", words=2, help="set $NAME to a value")
    slurpfile: list[tuple[str, str]] = option("--slurpfile", metavar="NAME FILE", words=2, help="to a file's values")
    rawfile: list[tuple[str, str]] = option("--rawfile", metavar="NAME FILE", words=2, help="to a file's text")
    rest: str = either(
        flag("--args", value="text", help="take later operands as strings for $ARGS.positional"),
        flag("--jsonargs", value="json", help="take later operands as JSON for $ARGS.positional"),
    )
    exit_status: bool = flag("-e", "--exit-status", help="fail if the last output is false or null, or there is none")
    others: None = refused("--stream-errors", "--build-configuration", "--run-tests", "--debug-dump-disasm")
    words: list[str] = operands("FILE")

    dash_operands = True

    @classmethod
    def _knows(cls, word: str) -> bool:
        return word[1] == "-" or word[1].isalpha()  # `-1 + .` is a program


class Run(Engine):
    def __init__(self, ctx: Context, program: Program, variables: dict[str, Value], options: Options, inputs: Inputs):
        super().__init__(ctx, program, variables)
        self.options, self.inputs = options, inputs
        custom = ctx.env.get("JQ_COLORS", "").split(":") if options.color and ctx.env.get("JQ_COLORS") else []
        colors = (*custom[:8], *COLORS[len(custom) :]) if options.color and not options.monochrome else ()
        self.style = Style(options.indent, options.sort_keys, options.ascii, colors)
        self.raw = options.raw or options.joined or options.raw_nul
        self.special = options.raw_nul or options.ascii or options.sequence or options.unbuffered
        self.end = "\0" if options.raw_nul else "" if options.joined else "\n"
        self.texts: list[str] = []
        self.size, self.room = 0, 1
        self.last: Value = NOTHING

    def take_outputs(self) -> bool:
        """Many are quicker to write together. More may wait only while their text stays short."""
        outputs = self.outputs[:]
        if not outputs:
            return False
        self.outputs.clear()
        self.last = outputs[-1]
        try:
            strings = list(map(type, outputs)).count(str) if self.raw else 0
            if self.special or 0 < strings < len(outputs):
                text = self.end.join(map(self._text, outputs))
            elif strings:
                self.ctx.budget.reserve(sum(map(len, outputs)))
                text = self.end.join(outputs)
            else:
                text = write_all(self.style, outputs, self.end)
        except RecursionError:
            raise LimitExceeded("nesting") from None
        self.room = (
            1 if self.special else max(1, min(2 * self.room, _MOST_WAITING, _BUFFER * len(outputs) // (len(text) + 1)))
        )
        self.texts.append(text)
        self.size += len(text) + 1
        return self.size > _BUFFER or self.options.unbuffered

    def _text(self, value: Value) -> str:
        options = self.options
        if not self.raw or type(value) is not str:
            return "\x1e" * options.sequence + writer(self.style)(value)
        if options.raw_nul and "\0" in value:
            raise JqError("Cannot dump a string containing NUL with --raw-output0 option")
        return writer(Style(ascii=True))(value) if options.ascii else value

    async def flush(self) -> None:
        self.take_outputs()
        if self.texts:
            text = self.end.join(self.texts) + self.end
            self.texts, self.size = [], 0
            try:
                data = text.encode()
            except UnicodeError:  # a lone surrogate, from an escape or an argument
                data = re.sub("[\ud800-\udfff]", "\ufffd", text).encode()
            await self.ctx.stdout.write(data)

    async def answer(self, question: str, argument: Value) -> Value:
        inputs = self.inputs
        if question in ("input", "inputs"):
            if not (length_hint(inputs.waiting) or await self._has_input()):
                return None
            return [next(inputs.waiting)] if question == "input" else inputs.waiting
        if question in ("filename", "line", "search"):
            return (
                inputs.name if question == "filename" else inputs.line if question == "line" else self.options.library
            )
        return await super().answer(question, argument)

    async def _has_input(self) -> bool:
        if self.ctx.stdin.file.would_block():
            await self.flush()
        return await self.inputs.fill()

    async def _report(self, error: JqError) -> None:
        place = f"{self.inputs.name}:{self.inputs.line}" if self.inputs.name else "<unknown>"
        detail = f": {error.value}" if type(error.value) is str else f" (not a string): {to_json(error.value)}"
        await self.ctx.stderr.write(f"jq: error (at {place}){detail}\n".encode(errors="replace"))

    async def process(self) -> int:
        """As in jq, it is the last input that decides whether an error shows in the status."""
        failed, once = False, self.options.no_input
        while once or await self._has_input():
            try:
                failed = False
                await self.run([None] if once else self.inputs.waiting)
            except JqError as error:
                failed = True
                await self._report(error)
            if once:
                break
        self.take_outputs()
        if self.ctx.status or failed:
            return self.ctx.status or 5
        if not self.options.exit_status:
            return 0
        return 4 if self.last is NOTHING else int(self.last is None or self.last is False)


def _json_argument(text: str, option: str) -> Value:
    try:
        return parse_json(text)
    except JqError:
        raise UsageError(f"invalid JSON text passed to {option}") from None


async def _file_argument(ctx: Context, option: str, name: str, path: str) -> Value:
    try:
        text = text_of(await (await ctx.open(path)).read())
        return text if option == "rawfile" else values_in(text.removeprefix("\ufeff"))
    except OSError as error:
        problem = f"Could not open {path}: {error.strerror}"
    except JsonError as error:
        problem = error.locate(text)
    raise CommandError(f"Bad JSON in --{option} {name} {path}: {problem}")


async def _arguments(ctx: Context, options: Options) -> tuple[list[str], dict[str, Value]]:
    """The filter and the files, and the program's variables."""
    words, positional, named, mode = list[str](), list[Value](), dict[str, Value](), ""
    for field, value in options.given:
        if field == "rest":
            mode = value
        elif field == "words" and mode and words:
            positional.append(value if mode == "text" else _json_argument(value, "--jsonargs"))
        elif field == "words":
            words.append(value)
        elif field in ("arg", "argjson"):
            named.setdefault(value[0], value[1] if field == "arg" else _json_argument(value[1], "--argjson"))
        elif field in ("slurpfile", "rawfile"):
            named.setdefault(value[0], await _file_argument(ctx, field, *value))
    return words, named | {"ARGS": {"positional": positional, "named": named}}


@command("jq", usage="[OPTION]... FILTER [FILE]...", failure=2, version="jq-1.8.2")
async def jq(ctx: Context, options: Options) -> int:
    words, variables = await _arguments(ctx, options)
    source, *paths = words or ["."]
    if options.from_file:
        source = text_of(await (await ctx.open(source)).read())
    try:
        program = await compile_program(ctx, source, tuple(variables), options.library)
    except CompileError as error:
        await ctx.stderr.write(encode(f"jq: error: {error.report(source)}\njq: 1 compile error\n"))
        return 3
    run = Run(ctx, program, variables, options, Inputs(ctx, paths, options.raw_input, options.streamed, options.slurp))
    try:
        status = await run.process()
    except Halt as halt:
        await run.answer("stderr", halt.message)
        status = halt.status
    except JqError as error:
        await ctx.warn(f"parse error: {error.value}")
        status = 5
    await run.flush()
    return status
