"""The `javascript` option, as web/src/guests/options.ts sends it."""

from itertools import count
from typing import Any

from pybash.browser.wire import PageFunction
from pybash.guests import JavaScript

_numbers = count(1)


def javascript(tools: dict[str, PageFunction] | None = None, **plain: Any) -> JavaScript:
    if tools is None:
        return JavaScript(**plain)

    async def invoke_tool(path: str, arguments: str) -> str:
        number = next(_numbers)
        try:
            return await tools["invoke"].call(number, path, arguments) or ""
        finally:
            tools["abort"].notify(number)  # nothing happens if it has finished

    return JavaScript(invoke_tool=invoke_tool, **plain)
