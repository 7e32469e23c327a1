"""Each adapter, through the real framework with a model that follows a script."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

import pytest

from pybash import Bash, BashTool
from tests.programs import PYBASH

pytestmark = pytest.mark.host_only


def scripted_model(*calls):
    from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

    turns = [
        AIMessage("", tool_calls=[{"name": name, "args": args, "id": str(n)}]) for n, (name, args) in enumerate(calls)
    ]
    return Model(messages=iter([*turns, AIMessage("done")]))


def tool_replies(state):
    return [message.text for message in state["messages"] if message.type == "tool"]


@pytest.mark.parametrize("use_async", [False, True])
def test_langchain_and_langgraph(use_async):
    from langchain.agents import create_agent

    from pybash.agents.langchain import langchain_tool

    model = scripted_model(("bash", {"command": "n=6"}), ("bash", {"command": "echo $((n * 7))"}))
    graph, prompt = create_agent(model, [langchain_tool(BashTool())]), {"messages": "go"}
    state = asyncio.run(graph.ainvoke(prompt)) if use_async else graph.invoke(prompt)
    assert tool_replies(state) == ["[exit status 0]", "42\n[exit status 0]"]


def test_pydantic_ai():
    from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    from pybash.agents.pydantic_ai import pydantic_ai_tool

    def model(messages, info):
        first = len(messages) == 1
        return ModelResponse(
            [ToolCallPart("bash", {"command": "seq 2"}) if first else TextPart(messages[-1].parts[0].content)]
        )

    agent = Agent(FunctionModel(model), tools=[pydantic_ai_tool(BashTool())])
    assert asyncio.run(agent.run("go")).output == "1\n2\n[exit status 0]"


def test_deep_agents():
    from deepagents import create_deep_agent

    from pybash.agents.deepagents import PybashBackend

    path = "/app/src/main.py"
    steps = [
        (("write_file", {"file_path": path, "content": "x = 1\n"}), path),
        (("edit_file", {"file_path": path, "old_string": "1", "new_string": "22"}), path),
        (("execute", {"command": f"rev {path}"}), "22 = x"),
        (("read_file", {"file_path": path}), "x = 22"),
        (("ls", {"path": "/app"}), "/app/src/"),
        (("glob", {"pattern": "*.py", "path": "/app"}), path),
        (("grep", {"pattern": "22", "path": "/app"}), path),
        (("read_file", {"file_path": "/missing"}), "No such file"),
    ]
    backend = PybashBackend(Bash())
    agent = create_deep_agent(scripted_model(*(call for call, _ in steps)), backend=backend)
    for reply, (_, expected) in zip(tool_replies(agent.invoke({"messages": "go"})), steps, strict=True):
        assert expected in reply
    backend.upload_files([("/b", b"\xff")])
    assert [(r.content, r.error) for r in backend.download_files(["/b", "/c"])] == [
        (b"\xff", None),
        (None, "file_not_found"),
    ]


def test_mcp(tmp_path):
    from mcp import Client, StdioServerParameters

    (tmp_path / "host.txt").touch()
    calls = [
        ("bash", {"command": "ls; cd /tmp; v=1"}),
        ("write_file", {"path": "d/it's", "content": "text\n"}),
        ("bash", {"command": "echo $v; cat /tmp/d/*"}),
        ("read_file", {"path": "/tmp/d/it's"}),
        ("read_file", {"path": "missing"}),
    ]

    async def talk():
        async with Client(StdioServerParameters(command=PYBASH, args=["mcp"], cwd=tmp_path)) as client:
            return [await client.call_tool(*call) for call in calls]

    replies = asyncio.run(talk())
    assert [replies[n].content[0].text for n in (0, 2, 3)] == ["[exit status 0]", "1\ntext\n[exit status 0]", "text\n"]
    assert [reply.is_error for reply in replies] == [False] * 4 + [True]


def test_the_fastapi_example_gives_each_user_a_shell():
    from fastapi.testclient import TestClient

    from examples.fastapi_shells import app

    ada, bob = TestClient(app), TestClient(app)
    ada.post("/run", json={"command": "name=ada; touch mine"})
    assert [user.post("/run", json={"command": "echo $name; ls"}).json()["stdout"] for user in (ada, bob)] == [
        "ada\nmine\n",
        "\n",
    ]


def test_the_ray_example(tmp_path):
    pytest.importorskip("ray")
    # Without this file Ray asks the cloud providers' metadata addresses where it is, even with statistics off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    local_only = {"HOME": str(tmp_path), "RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    example = Path(__file__).parents[2] / "examples/ray_rollouts.py"
    env = os.environ | local_only | {"RAY_ADDRESS": "local"}
    done = subprocess.run([sys.executable, example], env=env, capture_output=True, text=True, timeout=200)
    assert done.stdout.endswith("sum of all rollouts: 505500\nmoved: 7 13\n"), done.stderr
