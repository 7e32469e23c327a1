"""The sandbox as an MCP server."""

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from pybash import __version__
from pybash.agents.tool import BashTool, shorten
from pybash.bash import Bash
from pybash.result import Result
from pybash.syntax.quoting import single_quote


def make_server(bash: Bash) -> MCPServer:
    """The file tools run in the shell, so they follow its directory and its limits."""
    tool = BashTool(bash)
    server = MCPServer("pybash", instructions=tool.help, version=__version__)
    server.add_tool(tool.run_async, tool.name, description=tool.description, structured_output=False)

    async def aside(script: str, stdin: str = "") -> Result:
        result = await bash.exec_async(script, stdin=stdin, aside=True)
        if result.exit_code:
            raise ToolError(result.stderr)
        return result

    @server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
    async def read_file(path: str) -> str:
        """Read a text file of the sandbox. A long one is cut in the middle."""
        return shorten((await aside(f"/usr/bin/cat < {single_quote(path)}")).stdout, tool.max_output)

    @server.tool(structured_output=False)
    async def write_file(path: str, content: str) -> str:
        """Create or replace a text file of the sandbox, with the directories that lead to it."""
        directory = single_quote(path.rpartition("/")[0] or ".")
        await aside(f"/usr/bin/mkdir -p -- {directory} && /usr/bin/cat >| {single_quote(path)}", content)
        return f"Wrote {len(content)} characters to {path}."

    return server
