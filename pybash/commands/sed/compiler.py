"""Turning a sed script into a Python coroutine.

In the generated code `s` is the pattern space, `h` the hold space, `n` the line number and `ed` the `Editor`. `out`
prints a line: it leaves the newline off where the input did, and so travels with the text in `x`, `g`, `G` and `h`.
A script with jumps is cut at its labels into sections, each under `if pc <= N`, inside one loop.
"""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from pybash.commands import CommandError
from pybash.commands.sed.blocks import Step, block_editor
from pybash.commands.sed.script import Address, CaseChange, Instruction, Substitution
from pybash.commands.sed.substitution import expand, last_regex, substitute
from pybash.compiler.codegen import MAX_BLOCKS, Source
from pybash.pattern import Regex
from pybash.pattern.inline import search_code

if TYPE_CHECKING:
    from pybash.commands.sed.editor import Editor

Program = Callable[["Editor"], Awaitable[int | None]]
"""Edits one stream, and gives a status if the script quit."""

_HELPERS = {"substitute": substitute, "last_regex": last_regex}
_LONG = 4096  # a space longer than this is charged to the budget whenever it changes
_WAITING, _ACTIVE, _CLOSED = range(3)


def _all(instructions: list[Instruction]) -> Iterator[Instruction]:
    for instruction in instructions:
        yield instruction
        if instruction.letter == "{":
            yield from _all(instruction.body)


def compile_script(script: list[Instruction], quiet: bool, end: str) -> Program:
    """A script that can edit whole blocks is compiled only when it meets one that it cannot."""
    edit_block = block_editor(script, quiet) if end == "\n" else None
    if edit_block is None:
        return Compiler(script, quiet, end, None).compile()
    compiled: list[Program] = []

    async def run(editor: "Editor") -> int | None:
        if not await editor.fill(edit_block):
            return None
        if not compiled:
            compiled.append(Compiler(script, quiet, end, edit_block).compile())
        return await compiled[0](editor)

    return run


class Compiler:
    def __init__(self, script: list[Instruction], quiet: bool, end: str, edit_block: Step | None) -> None:
        self.script, self.quiet = script, quiet
        self.source = Source()
        self.line, self.block, self.constant = self.source.line, self.source.block, self.source.constant
        self.end = self.constant(end)
        self.edit_block = self.constant(edit_block)
        self.everything = everything = list(_all(script))
        self.letters = letters = {instruction.letter for instruction in everything}
        self.ranges = {item: f"r{index}" for index, item in enumerate(everything) if item.last}
        regexes = [item.substitution.regex for item in everything if item.letter == "s"]
        regexes += [end.regex for item in everything for end in (item.first, item.last) if end and end.kind == "regex"]
        self.recalls_regex = None in regexes
        self.sections: dict[object, int] = {}  # by label, or by the block that they follow
        self.section_count = 0
        self._number_sections(script, 0)
        self.has_loop = bool(self.sections) or "D" in letters
        self.tracks_changes = bool(letters & set("tT"))

    def _number_sections(self, instructions: list[Instruction], depth: int) -> None:
        for item in instructions:
            if item.letter == "{":
                before = self.section_count
                self._number_sections(item.body, depth + 1)
                if before == self.section_count and depth < MAX_BLOCKS:
                    continue
            elif item.letter != ":":
                continue
            self.section_count += 1
            self.sections[item] = self.sections[item.text or item] = self.section_count

    def compile(self) -> Program:
        line, block, letters = self.line, self.block, self.letters
        with block("async def run(ed)"):
            line("n = tick = 0; used = None")
            if letters & set("gGhHx"):
                line("h = ''; held_out = ed.sink.lines.append")
            for item, state in self.ranges.items():
                line(f"{state} = {_ACTIVE if item.first == Address('line', 0) else _WAITING}")
            with block(f"while await ed.fill({self.edit_block})"):
                line("lines, last, out = ed.batch")
                with block("for s in lines"):
                    if (
                        self.ranges
                        or any(i.first and i.first.kind != "regex" for i in self.everything)
                        or "=" in letters
                    ):
                        line("n += 1")
                    if letters & set("xgG"):
                        line("out = ed.batch[2]")
                    if self.tracks_changes:
                        line("changed = False")
                    if self.has_loop:
                        line("pc = 0")
                        with block("while True"):
                            self._open_section(0)
                            self._instructions(self.script)
                            self.source.__exit__()
                            self._end_cycle(True)
                    else:
                        self._instructions(self.script)
                        self._end_cycle(True)
        line("return run")
        program: Program = self.source.run(_HELPERS)
        return program

    def _open_section(self, number: int) -> None:
        if number:
            self.source.__exit__()
        self.block(f"if pc <= {number}").__enter__()

    def _end_cycle(self, prints: bool, leave: str = "") -> None:
        if prints and not self.quiet:
            self.line("out(s)")
        self._drain_queue()
        self.line(leave or ("break" if self.has_loop else "continue"))

    def _drain_queue(self) -> None:
        if self.letters & set("arR"):
            self.line("if ed.queue: await ed.drain_queue()")

    def _jump(self, section: int) -> None:
        self.line(f"pc = {section}; tick += 1")
        self.line("if tick > 255: tick = 0; await ed.tick(256)")
        self.line("continue")

    def _charge(self, space: str) -> None:
        self.line(f"if len({space}) > {_LONG}: await ed.grown(len({space}))")

    # Addresses.

    def _regex(self, regex: Regex | None) -> str:
        if regex is None:
            return "last_regex(used)"
        return f"(used := {self.constant(regex)})" if self.recalls_regex else self.constant(regex)

    def _test(self, address: Address) -> str:
        if address.kind == "last":
            return "(n == last and await ed.at_end())"
        if address.kind == "regex":
            regex = address.regex
            if regex and not self.recalls_regex:
                return search_code(regex, "s", self.constant)
            return f"{self._regex(regex)}.test(s)"
        number = self.constant(address.number)
        if address.kind == "step":
            return f"(n >= {number} and not (n - {number}) % {self.constant(address.step)})"
        return f"(n == {number})"

    def _prefilter(self, regex: Regex | None) -> str:
        if regex and regex.required and not self.recalls_regex:
            return f"{self.constant(regex.required)} in s and "
        return ""

    def _condition(self, item: Instruction) -> str:
        first, last = item.first, item.last
        if first is None or last is None:
            test = (
                "True"
                if first is None
                else self._test(first._replace(number=first.number or int(first.kind == "line")))
            )
            return f"not {test}" if item.negated else test
        state, line, block = self.ranges[item], self.line, self.block
        counted = last.kind in ("line", "ahead", "multiple")
        stop = self.constant(last.number) if last.kind == "line" else f"{state}_stop"
        close = f"if {f'n >= {stop}' if counted else self._test(last)}: {state} = {_CLOSED}"
        with block(f"if {state} == {_ACTIVE}"):
            line(f"chosen = n <= {stop}" if last.kind == "line" else "chosen = True")
            line(close)
        start = f"not {state} and n >= {self.constant(first.number)}" if first.kind == "line" else self._test(first)
        with block(f"elif {start}"):
            overshot = first.kind == last.kind == "line"
            line(f"{state} = {_ACTIVE}; chosen = {f'n <= {stop} or {self._test(first)}' if overshot else True}")
            if last.kind == "ahead":
                line(f"{stop} = n + {self.constant(last.number)}")
            elif last.kind == "multiple":
                line(f"{stop} = n + 1 + ~n % {self.constant(last.number)}" if last.number else f"{stop} = n")
            if last.kind != "regex":
                line(close)
        line("else: chosen = False")
        return "not chosen" if item.negated else "chosen"

    # Commands.

    def _instructions(self, instructions: list[Instruction]) -> None:
        for item in instructions:
            if item in self.sections:
                if item.letter == "{":
                    self.line(f"if not ({self._condition(item)}): pc = {self.sections[item]}; continue")
                    self._instructions(item.body)
                self._open_section(self.sections[item])
            elif item.first or item.negated:
                with self.block(f"if {self._condition(item)}"):
                    self._action(item)
            else:
                self._action(item)

    def _action(self, item: Instruction) -> None:
        letter, line = item.letter, self.line
        if letter == "{":
            self._instructions(item.body)
        elif letter == "s":
            self._substitution(item.substitution, item.text)
        elif letter in "btT":
            self._branch(item)
        elif letter in "nN":
            self._read_next(letter)
        elif letter in "cd":
            if letter == "c":
                print_text = f"ed.sink.text({self.constant(item.text)})"
                line(f"if {self.ranges[item]} != {_ACTIVE}: {print_text}" if item.last else print_text)
            self._end_cycle(False)
        elif letter == "D":
            line(f"_, more, s = s.partition({self.end})")
            self._drain_queue()
            line("if not more: break")
            self._jump(0)
        elif letter == "q":
            line("ed.sink.text('')" if self.quiet else "out(s); ed.sink.text('')")
            self._drain_queue()
            line(f"return {self.constant(item.number or 0)}")
        else:
            line(self._statement(item))
            if letter in "gGxHe":
                self._charge("h" if letter == "H" else "s")

    def _statement(self, item: Instruction) -> str:
        letter, end = item.letter, self.end
        argument = item.table if letter == "y" else item.number if letter in "lQ" else item.text
        value = self.constant(argument) if letter in "aierRwWylQ" else ""
        if letter == "r" and item.first == Address("line", 0) and not item.last:
            return f"await ed.copy_file({value})"
        return {
            "=": "ed.sink.lines.append(str(n))",
            "a": f"ed.queue.append({value})",
            "e": f"await ed.run({value})" if item.text else "s = await ed.evaluate(s)",
            "F": "ed.sink.lines.append(ed.name)",
            "g": "s = h; out = held_out",
            "G": f"s += {end} + h; out = held_out",
            "h": "h = s; held_out = out",
            "H": f"h += {end} + s",
            "i": f"ed.sink.text({value})",
            "l": f"ed.list(s, {value})",
            "p": "out(s)",
            "P": f"head, more, _ = s.partition({end}); (ed.sink.lines.append if more else out)(head)",
            "Q": f"return {value} or 0",
            "r": f"ed.queue.append(({value},))",
            "R": f"await ed.queue_line({value})",
            "w": f"await ed.write({value}, s, out)",
            "W": f"head, more, _ = s.partition({end}); await ed.write({value}, head, None if more else out)",
            "x": "s, h, out, held_out = h, s, held_out, out",
            "y": f"s = s.translate({value})",
            "z": "s = ''",
        }[letter]

    def _branch(self, item: Instruction) -> None:
        if item.text and item.text not in self.sections:
            raise CommandError(f"can't find label for jump to `{item.text}'", 4)
        with self.block({"b": "if True", "t": "if changed", "T": "if not changed"}[item.letter]):
            if item.letter == "t":
                self.line("changed = False")
            if item.text:
                self._jump(self.sections[item.text])
            else:
                self._end_cycle(True)
        if item.letter == "T":
            self.line("changed = False")

    def _read_next(self, letter: str) -> None:
        line, block = self.line, self.block
        line("following = next(lines, None)")
        with block("if following is None and await ed.at_end()"):
            self._end_cycle(True, "return None")
        if letter == "n" and not self.quiet:
            line("out(s)")
        self._drain_queue()
        line("if following is None: await ed.fill(); lines, last, out = ed.batch; following = next(lines)")
        line("n += 1; s = following" if letter == "n" else f"n += 1; s += {self.end} + following")
        if letter == "N":
            self._charge("s")

    def _substitution(self, command: Substitution, path: str) -> None:
        regex, parts, line, constant = command.regex, command.replacement, self.line, self.constant
        is_usual = regex and command.occurrence == 1 and not self.recalls_regex
        if regex and regex.literal and is_usual and all(isinstance(part, str) for part in parts):
            with self.block(f"if {(old := constant(regex.literal))} in s"):
                new = constant("".join(map(str, parts)))
                if command.every:
                    line(f"if len(s) * len({new}) > {_LONG}: await ed.grown(s.count({old}) * len({new}))")
                line(f"s = s.replace({old}, {new}, {-1 if command.every else 1})")
                self._after_substitution(command, path)
            return
        if regex and is_usual and not command.every:
            with self.block(f"if m := {search_code(regex, 's', constant, needs_match=True)}"):
                line(f"s = f'{{s[:m.start()]}}{self._template(command)}{{s[m.end():]}}'")
                self._after_substitution(command, path)
            return
        with self.block(f"if {self._prefilter(regex)}True"):
            if not regex or not is_usual:
                line(f"s, count = substitute({constant(command)}, {self._regex(regex)}, s)")
            elif all(isinstance(part, str) for part in parts):
                line(f"s, count = {constant(regex.replacer(''.join(map(str, parts))))}(s)")
            else:
                replace = self.source.temporary()
                self.source.lines.insert(
                    0, f" {replace} = {constant(regex.replacer)}(lambda m: f'{self._template(command)}')"
                )
                line(f"s, count = {replace}(s)")
            with self.block("if count"):
                self._after_substitution(command, path)

    def _template(self, command: Substitution) -> str:
        """The inside of an f-string that gives the replacement for the match `m`."""
        parts = command.replacement
        if sum(isinstance(part, int) for part in parts) > 9 or any(isinstance(part, CaseChange) for part in parts):
            return f"{{{self.constant(partial(expand, parts))}(m)}}"
        return "".join(
            f'{{m[{part}] or ""}}' if isinstance(part, int) else f"{{{self.constant(part)}}}" for part in parts
        )

    def _after_substitution(self, command: Substitution, path: str) -> None:
        if command.replacement:
            self._charge("s")
        if self.tracks_changes:
            self.line("changed = True")
        for action in command.actions:
            write = f"await ed.write({self.constant(path)}, s, out)"
            self.line({"p": "out(s)", "e": "s = await ed.evaluate(s)", "w": write}[action])
