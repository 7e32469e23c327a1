"""The interactive shell."""

from collections.abc import Iterable

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from pybash.bash import Bash
from pybash.cli.run import interruptible, streaming
from pybash.prompting import WordCompleter, is_incomplete


class ShellCompleter(Completer):
    def __init__(self, bash: Bash) -> None:
        self.bash = bash

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        word = WordCompleter(document.text_before_cursor)
        found = self.bash.exec(word.script, aside=True).stdout
        return [Completion(choice, -len(word.typed)) for choice in word.words(found)]


def interact(bash: Bash) -> int:
    """History stays in memory, like everything else."""
    assert bash.session is not None
    terminal: PromptSession[str] = PromptSession(completer=ShellCompleter(bash), complete_while_typing=False)
    status = bash.exec(r"shopt -s expand_aliases; set -o history; PS1='pybash:\w\$ '").exit_code
    while not bash.session.exited:
        try:
            script = terminal.prompt(bash.exec('printf %s "${PS1@P}"', aside=True).stdout)
            while is_incomplete(script):
                script += "\n" + terminal.prompt("> ")
        except KeyboardInterrupt:
            continue
        except EOFError:
            script = "exit"
        if script.strip():
            with interruptible(bash):
                status = bash.exec(script, **streaming()).exit_code
    return status
