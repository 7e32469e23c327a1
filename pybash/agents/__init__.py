"""The sandbox as a tool for language models. Each framework's adapter is a module of its own."""

from pybash.agents.tool import BashTool

__all__ = ["BashTool"]
