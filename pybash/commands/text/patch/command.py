"""patch: apply a diff to files."""

import re
from contextlib import suppress
from io import BytesIO
from posixpath import basename, dirname
from stat import S_ISLNK

from pybash.commands import Arguments, CommandError, Context, command, either, flag, operands, option, refused
from pybash.commands.text.options import integer
from pybash.commands.text.patch.hunks import Hunk, locate, loosen
from pybash.commands.text.patch.reader import FilePatch, Reader
from pybash.kernel.budget import OBJECT_SIZE
from pybash.kernel.syscalls import Files
from pybash.syntax.quoting import quote_name
from pybash.text import decode, encode


class Options(Arguments):
    version_spellings = ("-v",)
    strip: int | None = option("-p", "--strip", metavar="N", parse=integer("strip count"), help="drop N directories")
    fuzz: int = option("-F", "--fuzz", metavar="N", parse=integer("fuzz factor"), default=2, help="context to give up")
    loose: bool = flag("-l", "--ignore-whitespace", help="let any run of blanks match any other")
    style: bool = flag("-c", "--context", "-n", "--normal", "-u", "--unified", help="has no effect: the format is seen")
    forward: bool = flag("-N", "--forward", help="skip patches that seem reversed or applied already")
    reverse: bool = flag("-R", "--reverse", help="undo the patch")
    input: str | None = option("-i", "--input", metavar="FILE", help="read the patch from FILE")
    output: str | None = option("-o", "--output", metavar="FILE", help="write the result to FILE")
    rejects: str | None = option("-r", "--reject-file", metavar="FILE", help="put failed hunks in FILE; - drops them")
    remove_empty: bool = flag("-E", "--remove-empty-files", help="remove files that end up empty")
    backup: bool = flag("-b", "--backup", help="keep each original")
    backup_inexact: bool = either(
        flag("--backup-if-mismatch", help="keep the original if the patch does not match exactly"),
        flag("--no-backup-if-mismatch", value=False, help="keep originals only with -b"),
        default=True,
    )
    control: str = option(
        "-V", "--version-control", metavar="STYLE", choices=("simple", "never", "none", "numbered", "t"), help="naming"
    )
    prefix: str = option("-B", "--prefix", metavar="PREFIX", default="", help="put PREFIX before a backup's path")
    name_prefix: str = option("-Y", "--basename-prefix", metavar="PREFIX", default="", help="or before its last part")
    suffix: str | None = option("-z", "--suffix", metavar="SUFFIX", help="end a backup's name so, not with .orig")
    batch: bool = flag("-t", "--batch", help="undo patches that seem reversed")
    force: bool = flag("-f", "--force", help="never take a patch for reversed")
    quiet: bool = flag("-s", "--quiet", "--silent", help="report only failures")
    dry_run: bool = flag("--dry-run", help="change nothing")
    directory: str = option("-d", "--directory", metavar="DIR", default=".", help="work in DIR")
    binary: bool = flag("--binary", help="keep carriage returns in the patch")
    formats: None = refused("-e", "--ed", "-D", "--ifdef", "--merge", "--reject-format", "--quoting-style", "--verbose")
    rules: None = refused("-Z", "--set-utc", "-T", "--set-time", "-g", "--get", "--posix", "--read-only")
    files: list[str] = operands("FILE", most=2)


def _plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class Patcher:
    def __init__(self, ctx: Context, options: Options, fs: Files) -> None:
        self.ctx, self.options, self.fs = ctx, options, fs
        self.messages = ctx.stderr if options.output == "-" else ctx.stdout
        self.written: set[str] = set()

    async def say(self, text: str, always: bool = False) -> None:
        if always or not self.options.quiet:
            await self.messages.print(text + "\n")

    def _strip(self, name: str) -> str:
        """Empty for a name that is too short, or that would leave the directory."""
        if self.options.strip is None:
            return basename(name)
        parts = re.split("/+", name)[self.options.strip :]
        return "" if ".." in parts or parts[:1] == [""] else "/".join(parts)

    async def _choose(self, patch: FilePatch) -> tuple[str, str]:
        """The file to read and the file to write."""
        if self.options.files:
            return self.options.files[0], self.options.files[0]
        old, new = map(self._strip, patch.names)
        if patch.transfer and old and new and await self.fs.probe(old):
            return old, new
        names = [name for name in (old, new) if name] or [self._strip(patch.index_name)]
        found = [name for name in names if name and await self.fs.probe(name, follow=False)]
        creates = any(patch.absent) or bool(patch.hunks and not patch.hunks[0].old and not patch.hunks[0].old_start)
        best = min(found or names * creates or [""], key=lambda name: (name.count("/"), len(basename(name)), len(name)))
        return best, best

    async def _explain_missing(self, patch: FilePatch) -> None:
        hint = "should have used the" if self.options.strip is None else "used the wrong"
        await self.say(f"can't find file to patch at input line {patch.line_number}")
        await self.say(f"Perhaps you {hint} -p or --strip option?")
        if leading := "".join("|" + decode(line) for line in patch.leading):
            await self.say(f"The text leading up to this was:\n{'-' * 26}\n{leading}{'-' * 26}", True)
        if self.options.force or self.options.batch:
            await self.say("No file to patch.  Skipping patch.", True)
        else:
            await self.say("File to patch: \nSkip this patch? [y] ", True)
            await self.say("Skipping patch.")

    async def _should_reverse(self, finding: str) -> bool:
        """Nobody is there to ask, so the answers are the defaults."""
        options = self.options
        if options.batch and not options.forward:
            await self.say(f"{finding}  {'Ignoring' if options.reverse else 'Assuming'} -R.")
            return True
        if options.forward:
            await self.say(f"{finding}  Skipping patch.")
        else:
            await self.say(f"{finding}  {'Ignore' if options.reverse else 'Assume'} -R? [n] \nApply anyway? [n] ", True)
            await self.say("Skipping patch.")
        return False

    async def _locate(self, keys: list[bytes], hunk: Hunk, offset: int, done: int, fuzz: int) -> int | None:
        old = list(map(loosen, hunk.old)) if self.options.loose else hunk.old
        return await locate(keys, old, hunk, hunk.old_start + offset, done, fuzz, self.ctx.budget)

    async def _seems_reversed(self, keys: list[bytes], hunk: Hunk) -> bool:
        for fuzz in range(min(self.options.fuzz, max(hunk.context())) + 1):
            for candidate in hunk, hunk.reversed():
                if await self._locate(keys, candidate, 0, 0, fuzz) is not None:
                    return candidate is not hunk
        return False

    async def _apply(self, lines: list[bytes], keys: list[bytes], hunks: list[Hunk]) -> tuple[bytes, list[bytes], bool]:
        """The new content, the rejected hunks, and whether all fitted exactly."""
        output: list[bytes] = []
        rejected, exact, done, offset = [], True, 0, 0
        for number, hunk in enumerate(hunks, 1):
            start, growth = None, len(output) - done
            for fuzz in range(min(self.options.fuzz, max(hunk.context())) + 1):
                if (start := await self._locate(keys, hunk, offset, done, fuzz)) is not None:
                    break
            if start is None:
                crlf = [text.endswith(b"\r\n") for text in (*lines[:1], *hunk.old[:1])]
                reason = " (different line endings)" * (len(set(crlf)) > 1)
                await self.say(f"Hunk #{number} FAILED at {hunk.old_start + 1 + growth}{reason}.")
                rejected.append(hunk.as_unified(growth))
                continue
            offset = start - hunk.old_start
            if offset or fuzz:
                how = f" with fuzz {fuzz}" * bool(fuzz) + f" (offset {_plural(offset, 'line')})" * bool(offset)
                await self.say(f"Hunk #{number} succeeded at {start + 1 + growth}{how}.")
                exact = False
            for mark, text in hunk.lines:
                if mark != b" ":
                    output += lines[done:start] + [text] * (mark == b"+")
                    done = start + (mark == b"-")
                start += mark != b"+"
        output += lines[done:]
        whole = [line if line.endswith(b"\n") else line + b"\n" for line in output[:-1]]
        return b"".join(whole + output[-1:]), rejected, exact and not rejected

    async def _save(self, path: str, data: bytes, append: bool = False) -> None:
        if not self.options.dry_run:
            await self.fs.makedirs(dirname(path) or ".")
            await self.fs.write_bytes(path, data, "a" if append and path in self.written else "w")
            self.written.add(path)

    async def _back_up(self, path: str, data: bytes) -> None:
        options = self.options
        default = "" if options.prefix or options.name_prefix else ".orig"
        stem = options.prefix + path.removesuffix(basename(path)) + options.name_prefix + basename(path)
        name, number = stem + (options.suffix or default), 0
        while options.control in ("numbered", "t") and (not number or await self.fs.probe(name)):
            name = f"{stem}.~{(number := number + 1)}~"
        if path not in self.written:
            await self._save(name, data)

    async def _replace(self, path: str, data: bytes | None, mode: int | None) -> None:
        """A new file takes the place of the old, so other links to that are left alone. No data removes it."""
        if self.options.dry_run:
            return
        with suppress(FileNotFoundError):
            await self.fs.unlink(path)
        if data is None:
            with suppress(OSError):
                while path := dirname(path):
                    await self.fs.rmdir(path)
        elif mode and S_ISLNK(mode):
            await self.fs.symlink(decode(data), path)
        else:
            await self._save(path, data)
            if mode is not None:
                await self.fs.chmod(path, mode & 0o7777)

    async def _report(self, patch: FilePatch, target: str, rejected: list[bytes], verdict: str) -> None:
        self.ctx.status = 1
        summary = f"{len(rejected)} out of {_plural(len(patch.hunks), 'hunk')} {verdict}"
        if target and not self.options.dry_run and self.options.rejects != "-":
            path = self.options.rejects or target + ".rej"
            old, new = ("/dev/null" if not name else self._strip(name) for name in patch.names)
            await self._save(path, encode(f"--- {old}\n+++ {new}\n") + b"".join(rejected), append=True)
            summary += f" -- saving rejects to file {quote_name(path)}"
        if rejected:
            await self.say(summary, True)

    def _contradiction(self, patch: FilePatch, path: str, size: int | None) -> str:
        reversal = ", when reversed," * self.options.reverse
        if patch.absent[0] and size:
            return f"The next patch{reversal} would create the file {quote_name(path)},\nwhich already exists!"
        if patch.absent[1] and size is None:
            return f"The next patch{reversal} would delete the file {quote_name(path)},\nwhich does not exist!"
        return ""

    async def run(self, patch: FilePatch) -> None:
        options = self.options
        if options.reverse:
            patch.reverse()
        source, target = await self._choose(patch)
        stat = await self.fs.probe(source, follow=False) if source else None
        stat = stat and await self.fs.measured(stat, str(source))
        skipped = [hunk.as_unified(0) for hunk in patch.hunks]
        if not source or patch.is_binary or (stat and not stat.is_file):
            if not source:
                await self._explain_missing(patch)
            elif patch.is_binary:
                await self.say(f"File {quote_name(source)}: git binary diffs are not supported.", True)
            else:
                await self.say(f"File {quote_name(source)} is not a regular file -- refusing to patch", True)
            return await self._report(patch, source * bool(skipped), skipped, "ignored")
        if not options.force and (finding := self._contradiction(patch, source, stat and stat.size)):
            if not await self._should_reverse(finding):
                return await self._report(patch, "", skipped, "ignored")
            patch.reverse()
        original = await self.fs.read_bytes(source) if stat else b""
        self.ctx.budget.reserve(3 * len(original) + 2 * OBJECT_SIZE * original.count(b"\n"))
        shown = options.output or target
        origin = f" ({patch.transfer if source != target else 'read'} from {source})" * (shown != source)
        await self.say(f"{'checking' if options.dry_run else 'patching'} file {quote_name(shown)}{origin}")
        lines = BytesIO(original).readlines()
        keys, was_reversed = list(map(loosen, lines)) if options.loose else lines, False
        if patch.hunks and not options.force and (was_reversed := await self._seems_reversed(keys, patch.hunks[0])):
            finding = "Unreversed" if options.reverse else "Reversed (or previously applied)"
            if not await self._should_reverse(finding + " patch detected!"):
                return await self._report(patch, shown, skipped, "ignored")
            patch.reverse()
        result, rejected, exact = await self._apply(lines, keys, patch.hunks)
        if options.output == "-":
            await self.ctx.stdout.write(result)
        elif options.output:
            await self._save(options.output, result, append=True)
        else:
            if options.backup or (options.backup_inexact and (was_reversed or not exact)):
                await self._back_up(target, original)
            if patch.absent[1] and result:
                await self.say(f"Not deleting file {quote_name(target)} as content differs from patch")
                self.ctx.status = 1
            gone = not result and (patch.absent[1] or options.remove_empty)
            await self._replace(target, None if gone else result, patch.modes[1] or (stat and stat.mode))
            if patch.transfer == "renamed" and source != target:
                await self._replace(source, None, None)
        if rejected:
            await self._report(patch, shown, rejected, "FAILED")
        return None


@command("patch", usage="[OPTION]... [FILE [PATCHFILE]]", failure=2)
async def patch(ctx: Context, options: Options) -> None:
    try:
        fs = await ctx.fs.at(options.directory)
    except OSError as error:
        raise CommandError(f"**** Can't change to directory {options.directory} : {error.strerror}") from None
    path = [options.input or "-", *options.files[1:]][-1]
    try:
        data = await (await ctx.open(path if path == "-" else fs.absolute(path))).read()
    except OSError as error:
        raise CommandError(f"**** Can't open patch file {path} : {error.strerror}") from None
    ctx.hold(len(data) + 3 * OBJECT_SIZE * data.count(b"\n"))
    patcher, found = Patcher(ctx, options, fs), False
    if not options.binary and re.search(rb"^(\+\+\+|\*\*\*) .*\r$", data, re.MULTILINE):
        data = data.replace(b"\r\n", b"\n")
        await patcher.say("(Stripping trailing CRs from patch; use --binary to disable.)")
    for file_patch in Reader(data):
        found = True
        await patcher.run(file_patch)
    if data and not found:
        raise CommandError("**** Only garbage was found in the patch input.")
