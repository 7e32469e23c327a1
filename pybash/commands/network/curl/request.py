"""From curl's options to the headers and body of a request."""

import posixpath
import re
from urllib.parse import quote_plus

from pybash.commands import CommandError, Context
from pybash.commands.network.bodies import BINARY, FORM, MEDIA_TYPES, Part, file_body, multipart
from pybash.commands.network.curl.options import Options
from pybash.net import Request, Upload
from pybash.net.client import basic_authorization
from pybash.net.messages import values, without
from pybash.text import decode, encode

_FORM_WORD = r'"(?:[^"\\]|\\.)*"|[^;]*'


def _unreadable(path: str) -> CommandError:
    return CommandError(f"(26) Failed to open/read local data from file/application: {path}", 26)


async def read_file(ctx: Context, path: str) -> bytes:
    try:
        return await (await ctx.open(path)).read()
    except OSError:
        raise _unreadable(path) from None


async def upload(ctx: Context, path: str) -> Upload:
    try:
        return await file_body(ctx, path)
    except OSError:
        raise _unreadable(path) from None


async def _urlencoded(ctx: Context, text: str) -> bytes:
    name, separator, value = text.partition("=" if "=" in text else "@")
    if not separator:
        name, value = "", text
    content = await read_file(ctx, value) if separator == "@" else encode(value)
    ctx.hold(3 * len(content))
    return encode(f"{name}=" * bool(name) + quote_plus(content))


async def _data(ctx: Context, options: Options) -> bytes:
    pieces: list[bytes] = []
    for kind, text in options.data:
        if kind == "--data-urlencode":
            piece = await _urlencoded(ctx, text)
        elif kind == "--data-raw" or not text.startswith("@"):
            piece = encode(text)
        else:
            piece = await read_file(ctx, text[1:])
            piece = piece.translate(None, b"\r\n\0") if kind == "--data" else piece
        pieces += [b"&", piece] if kind != "--json" and any(pieces) else [piece]
    return b"".join(pieces)


def _unquoted(word: str) -> str:
    word = word.strip()
    return re.sub(r'\\(["\\])', r"\1", word[1:-1]) if len(word) > 1 and word[0] == word[-1] == '"' else word


async def _part(ctx: Context, kind: str, text: str) -> Part:
    name, equals, value = text.partition("=")
    if not equals:
        raise CommandError(f"option {kind}: is badly used here")
    if kind == "--form-string":
        return Part(name, encode(value))
    source = value[:1] if value[:1] in ("@", "<") else ""
    word, rest = re.findall(f"(?s)({_FORM_WORD})(.*)", value[len(source) :])[0]
    if re.search(r";\s*(headers|encoder)=", rest):
        raise CommandError("headers= and encoder= in a form field are not supported")
    word = _unquoted(word)
    named = re.search(rf";\s*filename=({_FORM_WORD})", rest)
    typed = re.search(r";\s*type=(.*?)(?=;\s*filename=|$)", rest)
    filename = _unquoted(named[1]) if named else posixpath.basename(word) if source == "@" else None
    guesses = [MEDIA_TYPES.get(path.rpartition(".")[2].lower()) for path in (filename or "", word * (source == "@"))]
    guess = guesses[0] or guesses[1] or (BINARY if source == "@" and word != "-" else None)
    content = encode(word) if not source else await (read_file if word == "-" else upload)(ctx, word)
    return Part(name, content, filename, typed[1] if typed else guess)


async def _custom_headers(ctx: Context, options: Options) -> tuple[list[tuple[str, str]], list[str]]:
    """Those to send, and the names of all that replace or remove curl's own."""
    headers, names = [], []
    for given in options.headers:
        for line in decode(await read_file(ctx, given[1:])).splitlines() if given.startswith("@") else [given]:
            name, colon, value = line.partition(":")
            if colon or name.endswith(";"):
                names.append(name.removesuffix(";"))
                if value.strip() or not colon:
                    headers.append((names[-1], value.strip(" \t")))
    return headers, names


async def build(ctx: Context, options: Options) -> Request:
    """What all the URLs share. Its `url` is what to add to their queries."""
    posts = bool(options.data) and not options.get
    if posts + bool(options.form) + bool(options.uploads) + options.head > 1:
        raise CommandError("You can only select one HTTP request method: -d, -F, -T or -I")
    custom, replaced = await _custom_headers(ctx, options)
    own = {
        "Authorization": f"Bearer {options.bearer}" if options.bearer else "",
        "Range": options.range and f"bytes={options.range}" + "-" * ("-" not in options.range),
        "User-Agent": options.agent,
        "Accept": "*/*",
        "Accept-Encoding": "deflate, gzip" * options.compressed,
        "Referer": options.referer.removesuffix(";auto"),
        "Cookie": ";".join(text for text in options.cookies if "=" in text),
        "Content-Type": FORM * posts,
    }
    if options.user is not None and not options.bearer:
        own.update([basic_authorization(options.user + ":" * (":" not in options.user))])
    if any(kind == "--json" for kind, _ in options.data):
        own["Accept"] = own["Content-Type"] = "application/json"
    data = await _data(ctx, options)
    body: bytes | Upload | None = data if posts else None
    if options.form:
        boundary, body = multipart([await _part(ctx, kind, text) for kind, text in options.form])
        media_type = [*values(custom, "content-type"), "multipart/form-data"][0]
        custom = [*without(custom, "content-type"), ("Content-Type", f"{media_type}; boundary={boundary}")]
    query = [encode(text[1:]) if text[:1] == "+" else await _urlencoded(ctx, text) for text in options.query]
    if options.get and data:
        query = [data]
    headers = [*without([(name, value) for name, value in own.items() if value], *replaced), *custom]
    method = options.method or ("HEAD" if options.head else "GET" if body is None else "POST")
    return Request(decode(b"&".join(query)), method, headers, body, options.connect_timeout)
