"""A tool definition that says what one sandbox really has."""

from typing import Any

from pybash.bash import Bash
from pybash.result import Result

MAX_OUTPUT = 30_000


def shorten(text: str, most: int) -> str:
    """Cut in the middle: the start says what it is, and the end how it went."""
    if len(text) <= most:
        return text
    half = most // 2
    return f"{text[:half]}\n[... {len(text) - 2 * half} characters left out ...]\n{text[len(text) - half :]}"


class BashTool:
    """By default it has a new session. `max_output` is in characters, for each of the two streams."""

    input_schema: dict[str, Any] = {
        "type": "object",
        "properties": {"command": {"type": "string", "description": "The bash script to run."}},
        "required": ["command"],
        "additionalProperties": False,
    }
    output_schema: dict[str, Any] = {
        "type": "object",
        "properties": {"stdout": {"type": "string"}, "stderr": {"type": "string"}, "exitCode": {"type": "integer"}},
        "required": ["stdout", "stderr", "exitCode"],
    }

    def __init__(self, bash: Bash | None = None, name: str = "bash", max_output: int = MAX_OUTPUT) -> None:
        self.bash = Bash(session=True) if bash is None else bash
        self.name = name
        self.max_output = max_output

    # What the model is told.

    @property
    def commands(self) -> list[str]:
        policy = self.bash.policy
        return sorted(name for name in self.bash.programs if not (policy and policy.command_refusal(name)))

    @property
    def description(self) -> str:
        lasting = "Files, variables and the directory last" if self.bash.session else "Only files last"
        return f"Run a bash script in a sandbox, starting in {self.bash.cwd}. {lasting} from one call to the next."

    @property
    def system_prompt(self) -> str:
        bash, limits = self.bash, self.bash.limits
        lines = [
            f"You have the tool `{self.name}`. {self.description} It behaves as bash 5.2 with the GNU tools.",
            f"Its only programs are these, each with --help; none can be installed: {' '.join(self.commands)}",
            *["It has no network."] * ("curl" not in bash.programs),
            *self._mounts(),
            f"A call is stopped after {limits.timeout:g} seconds. "
            f"Output over {self.max_output} characters is cut in the middle, so filter it.",
        ]
        return "\n".join(lines)

    @property
    def help(self) -> str:
        """The system prompt, and the usage of the custom commands, as Markdown."""
        allowed = self.commands
        return "\n\n".join([self.system_prompt, *(c.markdown() for c in self.bash.commands if c.name in allowed)])

    def _mounts(self) -> list[str]:
        lines = []
        for path, fs, read_only in getattr(self.bash.fs, "mounts", ()):
            if not path:  # unmounted
                continue
            if read_only or fs.read_only:
                lines.append(f"{path} holds real files, and is read-only.")
            elif fs.writes_through:
                lines.append(f"{path} holds real files, and changes there reach the disk.")
            elif hasattr(fs, "storage"):
                lines.append(f"{path} shows real files; changes there stay in the sandbox.")
        return lines

    def openai(self) -> dict[str, Any]:
        """For the Chat Completions API."""
        function = {"name": self.name, "description": self.description, "parameters": self.input_schema, "strict": True}
        return {"type": "function", "function": function}

    def openai_responses(self) -> dict[str, Any]:
        return {"type": "function", **self.openai()["function"]}

    def anthropic(self) -> dict[str, Any]:
        return {"name": self.name, "description": self.description, "input_schema": self.input_schema}

    # Calling it.

    def fields(self, result: Result) -> dict[str, Any]:
        """A result in the shape of `output_schema`."""
        stdout, stderr = shorten(result.stdout, self.max_output), shorten(result.stderr, self.max_output)
        return {"stdout": stdout, "stderr": stderr, "exitCode": result.exit_code}

    def text(self, result: Result) -> str:
        stdout, stderr, status = self.fields(result).values()
        parts = [stdout, stderr and f"[stderr]\n{stderr}"]
        return "".join(part.removesuffix("\n") + "\n" for part in parts if part) + f"[exit status {status}]"

    def run(self, command: str) -> str:
        return self.text(self.bash.exec(command))

    async def run_async(self, command: str) -> str:
        return self.text(await self.bash.exec_async(command))
