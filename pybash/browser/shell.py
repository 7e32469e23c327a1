"""The Python half of JavaScript's `Bash`. The page calls these methods by name."""

import asyncio
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Self

from pybash.bash import Bash, _custom_commands
from pybash.browser import files, settings
from pybash.browser.wire import PageFunction, output
from pybash.execution import Execution
from pybash.fs.deferred import when_loaded
from pybash.fs.layout import install_program
from pybash.hooks import Hooks
from pybash.result import Chunk

if TYPE_CHECKING:
    from pybash.browser.commands import Invocation


class Shell(Bash):
    number: int  # by which the page knows it

    def _connect(self) -> None:
        super()._connect()
        self._executions: dict[int, Execution] = {}
        self.invocations: dict[int, Invocation] = {}
        self.context = self  # how a command of the page finds the shell that runs it

    @classmethod
    async def from_settings(cls, given: dict[str, Any]) -> Self:
        initial, volume = given.pop("files"), given.pop("fs", None)
        keywords = settings.keywords(given)
        shell = await when_loaded(volume.fs, lambda: cls(fs=volume.fs, **keywords)) if volume else cls(**keywords)
        if initial:
            await files.install(shell.fs, shell.cwd, initial)
            shell._initial_files = shell.fs.copy()
        return shell

    def register(self, command: dict[str, Any]) -> None:
        self._check_idle()
        added = _custom_commands(settings.commands([command]))
        self.commands = [*self.commands, *added]
        self._connect()
        self._initial_files = (self._initial_files or Bash().fs).copy()
        for name in self._extra_programs:
            install_program(self._initial_files, name)
            install_program(self.fs, name)

    def add_plugin(self, plugin: Any) -> None:
        hooks = self.hooks or Hooks()
        self.hooks = hooks._replace(transforms=[*hooks.transforms, *settings.plugins([plugin])])

    async def transform(self, script: str) -> dict[str, Any]:
        from pybash.browser.syntax import transform

        return await transform(script, list(self.hooks.transforms) if self.hooks else [])

    async def run(
        self, number: int, script: str, options: dict[str, Any], listener: PageFunction | None
    ) -> dict[str, Any]:
        """`exec_async`, but `abort(number)` ends this one call."""
        live = listener and _LiveOutput(listener)
        if live:
            options.update(on_stdout=live.written, on_stderr=live.written)
        execution = self._executions[number] = Execution(self, script, **options)
        if live:
            live.chunks = execution.chunks
        self._running.add(execution.kernel)
        try:
            await execution.kernel.run_async(execution.process)
        finally:
            self._running.discard(execution.kernel)
            del self._executions[number]
        result = execution.result()
        if live:
            live.flush()
        return output(result) | {"env": result.env, "limit": result.limit, "metadata": result.metadata}

    def abort(self, number: int) -> None:
        if execution := self._executions.get(number):
            execution.kernel.budget.cancelled = True

    async def finish(self) -> None:
        self.cancel()
        while self._running:
            await asyncio.sleep(0.002)

    def tool(self, name: str, max_output: int) -> dict[str, Any]:
        """What `BashTool` says about this shell."""
        from pybash.agents.tool import BashTool

        tool = BashTool(self, name, max_output)
        texts = {"description": tool.description, "systemPrompt": tool.system_prompt, "help": tool.help}
        shapes = {"openai": tool.openai(), "openaiResponses": tool.openai_responses(), "anthropic": tool.anthropic()}
        return texts | {"jsonSchemas": {"input": tool.input_schema, "output": tool.output_schema}, "shapes": shapes}

    async def complete(self, line: str) -> dict[str, Any]:
        from pybash.prompting import WordCompleter

        word = WordCompleter(line)
        found = (await self.exec_async(word.script, aside=True)).stdout
        return {"typed": word.typed, "words": word.words(found)}

    async def file(self, operation: str, *args: Any) -> Any:
        return await files.operate(self.fs, operation, *args)

    async def command(self, number: int, method: str, *args: Any) -> Any:
        """A method of the context that a running custom command was given."""
        if number not in self.invocations:
            raise RuntimeError("the command has ended")
        return await getattr(self.invocations[number], method)(*args)

    async def take_snapshot(self, with_files: bool) -> dict[str, Any]:
        return await when_loaded(self.fs, lambda: self.snapshot(with_files))

    async def load_snapshot(self, snapshot: dict[str, Any]) -> None:
        await when_loaded(self.fs, lambda: self.restore(snapshot))

    async def checkpoint(self) -> dict[str, Any] | None:
        """A snapshot, unless a session's script is running: the end of that is the next chance."""
        return await when_loaded(self.fs, lambda: None if self.session and self._running else self.snapshot())


class _LiveOutput:
    """Sends what a script writes on to the page, once a time slice."""

    def __init__(self, listener: PageFunction) -> None:
        self.chunks: list[Chunk] = []
        self._listener = listener
        self._sent = 0
        self._due = False

    def written(self, _: str) -> None:
        if not self._due:
            self._due = True
            asyncio.get_running_loop().call_soon(self.flush)

    def flush(self) -> None:
        if fresh := self.chunks[self._sent :]:
            runs = groupby(fresh, key=itemgetter(0))
            self._listener.notify([(fd, b"".join(data for _, data in run)) for fd, run in runs])
        self._sent, self._due = len(self.chunks), False
