"""For Pydantic AI."""

from typing import Any

from pydantic_ai import Tool

from pybash.agents.tool import BashTool


def pydantic_ai_tool(tool: BashTool) -> Tool[Any]:
    return Tool(tool.run_async, name=tool.name, description=tool.description, takes_ctx=False)
