"""getopt: put a script's options in a standard form."""

import re

from pybash.commands import Arguments, Context, UsageError, command, flag, operands, option


class Options(Arguments):
    help_spellings, version_spellings = ("-h",), ("-V",)
    stop_at_operand = True
    alternative: bool = flag("-a", "--alternative", help="let long options begin with one dash")
    long: list[str] = option("-l", "--longoptions", metavar="NAMES", help="know these long options")
    name: str = option("-n", "--name", metavar="NAME", default="getopt", help="begin error messages with NAME")
    short: str | None = option("-o", "--options", metavar="LETTERS", help="know these short options")
    quiet: bool = flag("-q", "--quiet", help="print no error messages")
    no_output: bool = flag("-Q", "--quiet-output", help="print only error messages")
    shell: str = option("-s", "--shell", metavar="SHELL", choices=("sh", "bash"), help="quote for sh or bash")
    test: bool = flag("-T", "--test", help="end with status 4, to show that long options work")
    unquoted: bool = flag("-u", "--unquoted", help="do not quote the output")
    words: list[str] = operands("WORD")


class Scanner:
    """Each known option maps to its colons: none, one for a value, two for an optional one."""

    def __init__(self, options: Options, letters: str, in_order: bool) -> None:
        self.options = options
        self.mode = letters[0] if letters.startswith(("+", "-")) else "+" * in_order
        self.short = dict(re.findall(r"(?s)([^:])(:{0,2})", letters.lstrip("+-")))
        self.long = dict(re.findall(r"([^:,\s]+)(:{0,2})", ",".join(options.long)))
        self.rest = options.words[::-1]
        self.output: list[str] = []
        self.errors: list[str] = []

    def _value(self, text: str) -> str:
        return text if self.options.unquoted else "'" + text.replace("'", "'\\''") + "'"

    def scan(self) -> None:
        others = []
        while self.rest and (word := self.rest.pop()) != "--":
            if word.startswith("--"):
                self._long("--", word[2:])
            elif word.startswith("-") and word != "-":
                name = word[1:].partition("=")[0]
                is_long = word[1] not in self.short or (
                    len(word) > 2 and any(each.startswith(name) for each in self.long)
                )
                if self.options.alternative and is_long:
                    self._long("-", word[1:])
                else:
                    self._short(word[1:])
            elif self.mode == "-":
                self.output.append(self._value(word))
            else:
                others.append(word)
                if self.mode == "+":
                    break
        self.output += ["--", *map(self._value, others + self.rest[::-1])]

    def _short(self, letters: str) -> None:
        for place, letter in enumerate(letters, 1):
            colons = self.short.get(letter)
            if colons is None:
                self.errors.append(f"invalid option -- '{letter}'")
            elif not colons:
                self.output.append("-" + letter)
            elif colons == ":" and not letters[place:] and not self.rest:
                self.errors.append(f"option requires an argument -- '{letter}'")
            else:
                self.output += [
                    "-" + letter,
                    self._value(letters[place:] or (self.rest.pop() if colons == ":" else "")),
                ]
                return

    def _long(self, dashes: str, word: str) -> None:
        given, equals, value = word.partition("=")
        names = [given] if given in self.long else [name for name in self.long if name.startswith(given)]
        if len(names) != 1:
            possible = "".join(f" '{dashes}{name}'" for name in names)
            problem = f"option '{dashes}{word}' is ambiguous; possibilities:{possible}"
            return self.errors.append(problem if names else f"unrecognized option '{dashes}{word}'")
        name, colons = names[0], self.long[names[0]]
        if equals and not colons:
            return self.errors.append(f"option '{dashes}{name}' doesn't allow an argument")
        if colons == ":" and not equals:
            if not self.rest:
                return self.errors.append(f"option '{dashes}{name}' requires an argument")
            value = self.rest.pop()
        self.output += ["--" + name, *[self._value(value)] * bool(colons)]


@command(
    "getopt",
    usage="[OPTION]... -o LETTERS [--] WORD... | LETTERS WORD...",
    notes="After a letter or name, : means that it takes a value, and :: that it may.",
    failure=2,
)
async def getopt(ctx: Context, options: Options) -> int:
    if options.test:
        return 4
    letters = options.short
    if letters is None:
        if not options.words:
            raise UsageError("missing optstring argument")
        if len(options.given) == len(options.words):  # the traditional form
            options.unquoted, options.words[0] = True, options.words[0].lstrip("+-")
        letters = options.words.pop(0)
    scanner = Scanner(options, letters, "POSIXLY_CORRECT" in ctx.env)
    scanner.scan()
    if not options.quiet and not letters.lstrip("+-").startswith(":"):
        await ctx.stderr.print("".join(f"{options.name}: {error}\n" for error in scanner.errors))
    if not options.no_output:
        await ctx.stdout.print(" " + " ".join(scanner.output) + "\n")
    return int(bool(scanner.errors))
