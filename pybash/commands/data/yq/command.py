"""yq: filter and edit YAML, JSON, TOML, XML, INI and CSV with jq's language."""

import re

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
from pybash.commands.data.reading import open_table, read_text, separator
from pybash.commands.data.yq import formats
from pybash.commands.data.yq.printing import Printer
from pybash.commands.data.yq.yaml_scalars import scalar_text
from pybash.commands.jq.engine import Engine, compile_program
from pybash.commands.jq.machine import Halt
from pybash.commands.jq.nodes import CompileError
from pybash.commands.jq.values import JqError, Value
from pybash.limits import LimitExceeded
from pybash.text import encode

_FORMATS = {name: name for name in ("yaml", "json", "toml", "xml", "ini", "csv", "tsv", "props")}
_FORMATS |= {"yml": "yaml", "y": "yaml", "j": "json", "x": "xml", "c": "csv", "t": "tsv", "p": "props"}
_FORMATS |= {"jsonl": "json", "ndjson": "json"}

# What mikefarah's yq has beyond jq. A program gets those that it mentions.
_DEFINITIONS = {
    "keys": "keys: keys_unsorted",
    "upcase": "upcase: ascii_upcase",
    "downcase": "downcase: ascii_downcase",
    "to_json": "to_json: tojson",
    "from_json": "from_json: fromjson",
    "to_number": "to_number: tonumber",
    "to_string": "to_string: tostring",
    "any_c": "any_c(f): any(f)",
    "all_c": "all_c(f): all(f)",
    "sort_keys": """sort_keys(f): reduce path(f | objects) as $p
        (.; setpath($p; getpath($p) | to_entries | sort_by(.key) | from_entries))""",
    "tag": """tag: "!!" + if type == "number" then (if . == floor then "int" else "float" end)
        else {object: "map", array: "seq", string: "str", boolean: "bool", null: "null"}[type] end""",
    "documentIndex": "documentIndex: input_line_number",
    "di": "di: input_line_number",
    "filename": "filename: input_filename",
}
_STRING_OR_WORD = re.compile(
    r'"(?:[^"\\]|\\.)*+"|\b(?P<how>strenv|env)\((?P<variable>\w+)\)|\.(?P<key>[A-Za-z_]\w*+(?:-[A-Za-z_]\w*+)++)'
)
_EDITS = re.compile(r"(?<![=!<>])=(?!=)|\b(?:del|delpaths|setpath|sort_keys)\(|^\s*\.\s*(?:$|[*+])|^\s*select\(")
_FRONT_MATTER = re.compile(r"(---\n.*?\n)(---(?:\n.*)?)", re.DOTALL)


def _format(text: str) -> str:
    if text not in _FORMATS and text not in ("a", "auto"):
        raise UsageError(f"unknown format '{text}'; use yaml, json, toml, xml, ini, csv, tsv or props")
    return _FORMATS.get(text, "")


def _indent(text: str) -> int:
    if not re.fullmatch("[0-9]", text):
        raise UsageError("the indent must be from 0 to 9")
    return int(text)


class Options(Arguments):
    help_spellings = ("-h",)
    version_spellings = ("-V",)
    source: str = option(
        "-p", "--input-format", metavar="FORMAT", parse=_format, help="by default from the file's name"
    )
    target: str = option("-o", "--output-format", metavar="FORMAT", parse=_format, help="by default as the input")
    in_place: bool = flag("-i", "--inplace", help="write the result to the first file")
    indent: int | None = either(
        option("-I", "--indent", metavar="N", parse=_indent, help="indent by N; 0 puts JSON on one line"),
        flag("-c", "--compact", value=0, help="as -I 0"),
    )
    raw: bool | None = either(
        flag("-r", "--raw-output", "--unwrapScalar", help="print strings without quotes, in JSON too"),
        flag("--no-unwrap", value=False, help="quote strings where the format needs it"),
    )
    no_input: bool = flag("-n", "--null-input", help="use null as the one input")
    slurp: bool = flag("-s", "--slurp", help="read all documents into one array")
    exit_status: bool = flag("-e", "--exit-status", help="fail if the last result is false or null, or there is none")
    no_separator: bool = flag("-N", "--no-doc", help="print no --- between documents")
    joined: bool = flag("-j", "--join-output", help="print no newline after a result")
    pretty: bool = flag("-P", "--prettyPrint", help="print YAML in block style, without the input's comments")
    monochrome: bool = flag("-M", "--no-colors", help="has no effect")
    front_matter: str | None = option(
        "-f", "--front-matter", metavar="HOW", choices=("extract", "process"), implied="extract",
        help="read only the YAML front matter; process also prints the rest",
    )  # fmt: skip
    from_file: str | None = option("--from-file", metavar="FILE", help="read the expression from FILE")
    arg: list[tuple[str, str]] = option("--arg", metavar="NAME TEXT", words=2, help="set $NAME to a string")
    delimiter: str | None = option(
        "--csv-separator", "--csv-delimiter", metavar="CHAR", parse=separator, help="by default found from the file"
    )
    headed: bool = either(
        flag("--csv-header", help="the first row has the names (the default)"),
        flag("--no-csv-header", value=False, help="read rows as arrays"),
        default=True,
    )
    prefix: str = option("--xml-attribute-prefix", metavar="TEXT", default="+@", help="mark attributes with TEXT")
    content: str = option("--xml-content-name", metavar="TEXT", default="+content", help="the key for text")
    others: None = refused("-C", "--colors", "--split-exp", "-0", "--nul-output", "--header-preprocess")
    words: list[str] = operands("FILE")

    @classmethod
    def rewrite(cls, words: list[str]) -> list[str]:
        """Go's flags allow -o=json and --flag=false."""
        spelled = {"--unwrapScalar=false": "--no-unwrap", "-r=false": "--no-unwrap"}
        words = [spelled.get(word) or re.sub("^(-[poIf])=", r"\1", word) for word in words]
        return [word.removesuffix("=true") if word[:1] == "-" else word for word in words]


class Run(Engine):
    path, document = "-", 0

    async def answer(self, question: str, argument: Value) -> Value:
        known = {"filename": self.path, "line": self.document}
        return known[question] if question in known else await super().answer(question, argument)


async def _engine(ctx: Context, expression: str, variables: dict[str, Value]) -> Run:
    wanted: dict[str, tuple[str, str]] = {}

    def translate(match: re.Match[str]) -> str:
        if match["how"]:
            wanted[name := f"{match['how']}__{match['variable']}"] = match["how"], match["variable"]
            return "$" + name
        return f'."{match["key"]}"' if match["key"] else match[0]

    source = _STRING_OR_WORD.sub(translate, expression)
    for name, (how, variable) in wanted.items():
        text = ctx.env.get(variable, "")
        if how == "env" and not text:
            raise CommandError(f"the environment variable {variable} is not set")
        values = [text] if how == "strenv" else await formats.parse(ctx, text, "yaml", variable, formats.Dialect())
        variables[name] = values[0] if values else None
    if '"!!' in source:  # there `type` is another name for `tag`
        source = "def type: tag; " + source
    source = "".join(f"def {body}; " for name, body in _DEFINITIONS.items() if name in source) + source
    try:
        return Run(ctx, await compile_program(ctx, source, variables), variables)
    except CompileError as error:
        raise CommandError(f"bad expression: {error.message}") from None


async def _read(
    ctx: Context, path: str, format: str, dialect: formats.Dialect, options: Options
) -> tuple[str, list[Value], str]:
    """The text, its documents, and any text to print after them."""
    how = options.front_matter
    if not how:
        return *await formats.load(ctx, path, format, dialect), ""
    match = _FRONT_MATTER.match(text := await read_text(ctx, path))
    if not match:
        raise CommandError(f"{path}: no front matter between two lines of ---")
    rest = text[match.end(1) :] if how == "process" or options.in_place else ""
    return match[1], await formats.parse(ctx, match[1], "yaml", path, dialect), rest


async def _operands(ctx: Context, options: Options) -> tuple[str, list[str]]:
    words = options.words
    if words[:1] in (["eval-all"], ["ea"]):
        raise UsageError("eval-all is not supported; -s reads all documents into an array, as in -s '.[0] * .[1]'")
    words = words[words[:1] in (["eval"], ["e"]) :]
    if options.from_file:
        return await read_text(ctx, options.from_file), words
    if not words or words[0] == "-" or (words[0].strip(".") and await ctx.fs.probe(words[0])):
        return ".", words
    return words[0], words[1:]


def _format_of(path: str) -> str:
    extension = path.rpartition(".")[2].lower()
    return _FORMATS.get(extension, "yaml") if len(extension) > 2 else "yaml"


@command("yq", usage="[eval] [OPTION]... [EXPRESSION] [FILE]...")
async def yq(ctx: Context, options: Options) -> int:
    expression, paths = await _operands(ctx, options)
    paths = paths or ["-"]
    if options.in_place and paths[0] == "-":
        raise UsageError("-i needs a file")
    first = options.source or _format_of(paths[0])
    if first == "props":
        raise UsageError("props is only an output format")
    converts = (options.source or options.pretty) and not options.in_place
    target = options.target or ("yaml" if converts else first)
    dialect = formats.Dialect(options.delimiter, options.prefix, options.content, options.headed)
    if options.in_place and first == target == "csv":
        dialect = dialect._replace(delimiter=(await open_table(ctx, paths[0], options.delimiter)).delimiter)
    raw = options.raw
    if raw is None:  # a file that is edited has to read back the same
        raw = target != "json" and not (options.in_place and target == "yaml")
    engine = await _engine(ctx, expression, dict(options.arg))
    keeps_style = target in ("yaml", "toml") and not options.pretty and (options.in_place or _EDITS.search(expression))
    inputs: list[tuple[str, str, list[Value], str]] = []
    texts: list[str] = []
    for path in [] if options.no_input else paths:
        format = options.source or _format_of(path)
        text, documents, rest = await _read(ctx, path, format, dialect, options)
        if options.in_place and format == target in ("ini", "xml"):
            if not formats.survives(text, documents[0], format, dialect):
                raise CommandError(f"{path}: -i would lose its comments, quotes or order; write to another file")
            texts += re.findall(r"\A<\?xml .*?\?>\n?", text)
        inputs.append((path, text if format == target and keeps_style else "", documents, rest))
    if options.slurp or options.no_input:
        inputs = [("-", "", [None if options.no_input else [each for file in inputs for each in file[2]]], "")]
    last, started = None, False
    for engine.path, text, documents, rest in inputs:
        printer = Printer(target, dialect, options.indent, raw, text)
        for engine.document, document in enumerate(documents or [None]):
            try:
                results = await engine.evaluate(document)
                shown = []
                for last in results:
                    edit = len(results) == 1 and await printer.show_edit(ctx, documents, engine.document, last)
                    shown.append(edit or printer.show(last))
                    ctx.hold(len(encode(shown[-1])))
                    await ctx.budget.pause()
            except JqError as error:
                raise CommandError(scalar_text(error.value)) from None
            except Halt as halt:
                await ctx.stderr.print(halt.message)
                return halt.status
            except ValueError as error:
                raise CommandError(f"cannot write {target.upper()}: {error}") from None
            except RecursionError:
                raise LimitExceeded("nesting") from None
            if shown and target == "yaml" and not options.no_separator:
                if type(results[0]) in (dict, list) and shown[0].startswith("%"):  # directives, then its own ---
                    shown[0] = "...\n" * started + shown[0]
                elif started:
                    shown.insert(0, "---\n")
                elif (head := re.match(r"(?:#.*\n|\n)*+---\n", text)) and type(last) in (dict, list):
                    shown.insert(0, "---\n" if shown[0].startswith(head[0][:-4] or "\0") else head[0])
            started = started or bool(shown)
            texts += [each.removesuffix("\n") for each in shown] if options.joined else shown
            if not options.in_place:
                await ctx.stdout.print("".join(texts))
                texts.clear()
        texts.append(rest)
    if options.exit_status and (last is None or last is False):
        raise CommandError("no matches found")
    if options.in_place:
        await ctx.fs.write_bytes(paths[0], encode("".join(texts)))
    else:
        await ctx.stdout.print("".join(texts))
    return 0
