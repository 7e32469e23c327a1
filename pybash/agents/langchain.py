"""For LangChain and LangGraph."""

from langchain_core.tools import StructuredTool

from pybash.agents.tool import BashTool


def langchain_tool(tool: BashTool) -> StructuredTool:
    return StructuredTool(
        name=tool.name,
        description=tool.description,
        args_schema=tool.input_schema,
        func=tool.run,
        coroutine=tool.run_async,
    )
