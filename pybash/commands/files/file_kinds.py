"""Telling a file's kind from its first bytes, in the words of file(1)."""

import codecs
import re
import struct
from typing import NamedTuple

from pybash.fs.layout import PROGRAM_MAGIC


class Kind(NamedTuple):
    description: str
    mime: str
    encoding: str = "binary"


# The formats whose usual wording scripts look for. puremagic names the others.
_BINARY = (
    (rb"\x1f\x8b", "gzip compressed data", "application/gzip"),
    (rb"BZh[1-9]", "bzip2 compressed data", "application/x-bzip2"),
    (rb"\xfd7zXZ\0", "XZ compressed data", "application/x-xz"),
    (rb"PK\x03\x04|PK\x05\x06", "Zip archive data", "application/zip"),
    (rb".{257}ustar  \0", "POSIX tar archive (GNU)", "application/x-tar"),
    (rb".{257}ustar\0", "POSIX tar archive", "application/x-tar"),
    (rb"\x89PNG\r\n\x1a\n", "PNG image data", "image/png"),
    (rb"GIF8[79]a", "GIF image data", "image/gif"),
    (rb"\xff\xd8\xff", "JPEG image data", "image/jpeg"),
    (rb"%PDF-", "PDF document", "application/pdf"),
    (rb"SQLite format 3\0", "SQLite 3.x database", "application/vnd.sqlite3"),
    (rb"\x7fELF", "ELF", "application/x-executable"),
    (rb"\0asm", "WebAssembly (wasm) binary module", "application/wasm"),
    (re.escape(PROGRAM_MAGIC), "pybash built-in program", "application/x-executable"),
)
_ANY_BINARY = re.compile(b"|".join(b"(%b)" % pattern for pattern, _, _ in _BINARY), re.DOTALL)
_SHEBANG = r"#! ?\S*(?:/env +|/)"
_TEXT = (
    (_SHEBANG + r"bash\b", "Bourne-Again shell script, {} executable", "text/x-shellscript"),
    (_SHEBANG + r"sh\b", "POSIX shell script, {} executable", "text/x-shellscript"),
    (_SHEBANG + "python", "Python script, {} executable", "text/x-script.python"),
    (_SHEBANG + "node", "Node.js script, {} executable", "application/javascript"),
    (_SHEBANG + "perl", "Perl script text executable", "text/x-perl"),
    (_SHEBANG + "ruby", "Ruby script, {} executable", "text/x-ruby"),
    (_SHEBANG + "g?awk", "awk script, {} executable", "text/x-awk"),
    (r"<\?php", "PHP script, {}", "text/x-php"),
    (r"(?s)(?:<\?xml.{0,500})?<svg", "SVG Scalable Vector Graphics image", "image/svg+xml"),
    (r"<\?xml", "XML 1.0 document, {}", "text/xml"),
    (r"(?is).*?<(?:!doctype html|html|head|title|script|table)[ >]", "HTML document, {}", "text/html"),
    (r"(?ms).*?^#include\s*[<\"]", "C source, {}", "text/x-c"),
    (r"(?ms).*?^(?:def \w+\([^\n]*\):$|from [\w.]+ import )", "Python script, {} executable", "text/x-script.python"),
    (r"diff |--- .*\n\+\+\+ .*\n@@", "unified diff output, {}", "text/x-diff"),
)
_TEXT_TESTS = [(re.compile(pattern).match, (layout, mime)) for pattern, layout, mime in _TEXT]
_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig", "Unicode text, UTF-8 (with BOM) text", "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16", "Unicode text, UTF-16, little-endian text", "utf-16le"),
    (codecs.BOM_UTF16_BE, "utf-16", "Unicode text, UTF-16, big-endian text", "utf-16be"),
    (b"", "ascii", "ASCII text", "us-ascii"),
    (b"", "utf-8", "Unicode text, UTF-8 text", "utf-8"),
    (b"", "latin-1", "ISO-8859 text", "iso-8859-1"),
)
_PNG_COLORS = {0: " grayscale", 2: "/color RGB", 3: " colormap", 4: " gray+alpha", 6: "/color RGBA"}


def identify(data: bytes, whole: bool) -> Kind:
    if len(data) < 2:
        return (
            Kind("very short file (no magic)", "application/octet-stream") if data else Kind("empty", "inode/x-empty")
        )
    if match := _ANY_BINARY.match(data):
        _, description, mime = _BINARY[(match.lastindex or 0) - 1]
        return Kind(description + _details(mime, data), mime)
    for mark, codec, description, encoding in _MARKS:
        try:
            text = codecs.getincrementaldecoder(codec)().decode(data, whole) if data.startswith(mark) else "\0"
        except UnicodeError:
            continue
        if not re.search("[\0-\6\x0e-\x1a\x1c-\x1f\x7f]", text):
            return _text_kind(text, description, encoding)
    import puremagic

    try:
        found = [match for match in puremagic.magic_string(data) if len(match.byte_match) > 3 and any(match.byte_match)]
    except (puremagic.PureError, ValueError):
        found = []
    return (
        Kind(found[0].name, found[0].mime_type or "application/octet-stream")
        if found
        else Kind("data", "application/octet-stream")
    )


def _details(mime: str, data: bytes) -> str:
    if mime == "image/png" and len(data) > 28:
        width, height, depth, colors, interlaced = struct.unpack_from(">IIBBxxB", data, 16)
        return (
            f", {width} x {height}, {depth}-bit{_PNG_COLORS.get(colors, '')}, {'' if interlaced else 'non-'}interlaced"
        )
    if mime == "image/gif" and len(data) > 9:
        return ", version {}, {} x {}".format(data[3:6].decode(), *struct.unpack_from("<HH", data, 6))
    if mime == "application/pdf":
        return f", version {data[5:8].decode('ascii', 'replace')}"
    return f", block size = {data[3] - 48}00k" if mime == "application/x-bzip2" else ""


def _is_json(text: str) -> bool:
    import json

    try:
        # Deep nesting would overflow the C stack in a browser.
        return (
            text.lstrip()[:1] in ("{", "[")
            and not re.search(r"(?:[\[{][^\]}\[{]*+){200}", text)
            and json.loads(text) is not None
        )
    except (ValueError, RecursionError):
        return False


def _text_kind(text: str, description: str, encoding: str) -> Kind:
    if _is_json(text):
        return Kind("JSON text data", "application/json", encoding)
    layout, mime = next((kind for matches, kind in _TEXT_TESTS if matches(text, 0, 4096)), ("{}", "text/plain"))
    commas = [re.sub(r'"[^"]*"', "", line).count(",") for line in text.split("\n", 10)[:-1] if "," in text]
    if mime == "text/plain" and len(commas) > 2 and len(set(commas)) == 1 and commas[0]:
        return Kind("CSV text", "text/csv", encoding)
    notes = []
    if (longest := max(map(len, text.replace("\r", "\n").split("\n")))) > 300:
        notes.append(f"very long lines ({longest})")
    pairs = text.count("\r\n")
    counts = {"CRLF": pairs, "CR": text.count("\r") - pairs, "LF": text.count("\n") - pairs}
    ends = [name for name, count in counts.items() if count]
    if ends != ["LF"]:
        notes.append(f"{', '.join(ends) or 'no'} line terminators")
    notes += ["escape sequences"] * ("\x1b" in text) + ["overstriking"] * ("\b" in text)
    return Kind(layout.format(description) + "".join(f", with {note}" for note in notes), mime, encoding)
