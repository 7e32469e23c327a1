"""The coding agent example, through the real AI SDK with its stand-in model, on Node."""

import json
import shutil
import subprocess

from wasm_build.distribution import ROOT

DRIVER = """
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { Bash } from "pybash-sandbox";
import { codingAgent } from "./coding_agent.mjs";

const calls = [
  ["write", { path: "/app/s.sh", content: "echo one" }],
  ["edit", { path: "/app/s.sh", oldText: "one", newText: "two; seq 99999 >&2" }],
  ["bash", { command: "bash /app/s.sh" }],
  ["read", { path: "/app/s.sh" }],
];
let turn = 0;
const model = new MockLanguageModelV3({
  async doGenerate() {
    const [toolName, input] = calls[turn++];
    const content = [{ type: "tool-call", toolCallId: String(turn), toolName, input: JSON.stringify(input) }];
    const usage = { inputTokens: {}, outputTokens: {} };
    return { content, finishReason: { unified: "tool-calls" }, usage, warnings: [] };
  },
});
const agent = await codingAgent(new Bash({ session: true }));
const { steps } = await generateText({ model, prompt: "go", stopWhen: stepCountIs(calls.length), ...agent });
console.log(JSON.stringify([model.doGenerateCalls[0].tools[0], ...steps.map((step) => step.toolResults[0].output)]));
"""


def test_the_coding_agent_example(tmp_path):
    modules = tmp_path / "node_modules"
    (modules / "pybash-sandbox").mkdir(parents=True)
    (modules / "pybash-sandbox/package.json").write_text('{"type": "module", "exports": "./index.js"}')
    (modules / "pybash-sandbox/index.js").write_text(f"export * from '{(ROOT / 'dist/site/pybash.js').as_uri()}';")
    (modules / "ai").symlink_to(ROOT / "web/node_modules/ai")
    shutil.copy(ROOT / "examples/coding_agent.mjs", tmp_path)
    (tmp_path / "driver.mjs").write_text(DRIVER)
    done = subprocess.run(["node", "driver.mjs"], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    definition, _, _, ran, read = json.loads(done.stdout)
    assert definition["inputSchema"]["required"] == ["command"]
    assert (ran["stdout"], ran["exitCode"], read) == ("two\n", 0, "echo two; seq 99999 >&2")
    assert "characters left out" in ran["stderr"]
