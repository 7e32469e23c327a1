"""One shell for each user. Run it with `uvicorn examples.fastapi_shells:app`."""

import secrets
from collections import OrderedDict
from typing import Annotated

from fastapi import Body, Cookie, FastAPI, Response

from pybash import Bash, BashTool, Limits

MAX_USERS = 100
LIMITS = Limits(timeout=10, memory=32 << 20, filesystem=32 << 20, output=1 << 20)

app = FastAPI()
tools: OrderedDict[str, BashTool] = OrderedDict()


@app.post("/run")
async def run(command: Annotated[str, Body(embed=True)], response: Response, user: Annotated[str, Cookie()] = ""):
    if user not in tools:  # a real service would take the user from its own login
        user = secrets.token_urlsafe()
        tools[user] = BashTool(Bash(session=True, limits=LIMITS))
        response.set_cookie("user", user, httponly=True, samesite="strict")
    tool = tools[user]
    tools.move_to_end(user)
    if len(tools) > MAX_USERS:
        tools.popitem(last=False)
    return tool.fields(await tool.bash.exec_async(command))
