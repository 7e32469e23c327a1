/** An agent loop with one tool, bash. A model is a function from the messages so far to the next one. */

import { createBashTool } from "pybash-sandbox";
import { byId, element } from "./dom.js";

const MAX_TURNS = 20;
const MAX_OUTPUT = 8000;

const SCRIPTED_TASK = "Which page fails most often? Write a report.";
const SCRIPTED_COMMANDS = [
  "head -2 ~/logs/access.log",
  "awk '$5 >= 500 { print $4 }' ~/logs/access.log | sort | uniq -c | sort -rn | tee ~/report.txt",
  "awk 'NR == 1 { print $2, \"fails most:\", $1, \"times\" }' ~/report.txt",
];

async function scriptedModel(messages) {
  await new Promise((done) => setTimeout(done, 500));
  const command = SCRIPTED_COMMANDS[messages.filter(({ role }) => role === "tool").length];
  if (!command) return { role: "assistant", content: `${messages.at(-1).content.trim()}. The counts are in report.txt.` };
  return { role: "assistant", tool_calls: [{ id: command, function: { name: "bash", arguments: JSON.stringify({ command }) } }] };
}

/** Any endpoint that speaks OpenAI's chat completions. */
function remoteModel({ url, model, key }) {
  return async (messages, tool, signal) => {
    const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
    const body = JSON.stringify({ model, messages, tools: [tool.openai()] });
    const response = await fetch(url, { method: "POST", headers, body, signal, credentials: "omit", redirect: "error" });
    if (!response.ok) throw new Error(`The endpoint answered ${response.status}: ${(await response.text()).slice(0, 500)}`);
    const message = (await response.json()).choices?.[0]?.message;
    if (!message) throw new Error("The endpoint's answer is not a chat completion.");
    return message;
  };
}

function log(className, label, text) {
  const item = element("li", { className }, element("b", {}, label), element("span", {}, text));
  byId("agent-log").append(item);
  item.scrollIntoView({ block: "nearest" });
}

async function callTool(tool, call, signal) {
  let command;
  try {
    command = JSON.parse(call.function.arguments).command;
  } catch {
    // the model is told below
  }
  if (typeof command !== "string") return 'The arguments must be JSON such as {"command": "ls"}.';
  log("call", "Tool call: bash", command);
  const { stdout, stderr, exitCode } = await tool.execute({ command }, { abortSignal: signal });
  const shown = stdout + stderr;
  log("result", `Exit status ${exitCode}`, shown.trimEnd() || "(no output)");
  return exitCode ? `${shown}\n[exit status ${exitCode}]` : shown;
}

export function setUpAgent(bash, changed) {
  async function converse(model, task, signal) {
    const tool = await createBashTool(bash, { maxOutput: MAX_OUTPUT });
    const messages = [{ role: "system", content: `${tool.systemPrompt}\nAnswer briefly.` }, { role: "user", content: task }];
    log("task", "Task", task);
    for (let turn = 0; turn < MAX_TURNS; turn++) {
      const reply = await model(messages, tool, signal);
      signal.throwIfAborted();
      messages.push(reply);
      if (reply.content) log("answer", "Agent", reply.content);
      if (!reply.tool_calls?.length) return;
      for (const call of reply.tool_calls) {
        messages.push({ role: "tool", tool_call_id: call.id, content: await callTool(tool, call, signal) });
        changed();
      }
    }
    throw new Error(`Stopped after ${MAX_TURNS} turns.`);
  }

  async function start(model, task, notice) {
    const controller = new AbortController();
    const setBusy = (busy) => {
      byId("agent-stop").hidden = !busy;
      byId("agent-scripted").disabled = byId("agent-form").querySelector("button").disabled = busy;
    };
    byId("agent-stop").onclick = () => controller.abort(new Error("Stopped."));
    byId("agent-log").replaceChildren();
    if (notice) log("notice", "Scripted run", notice);
    setBusy(true);
    await converse(model, task, controller.signal).catch((error) => log("error", "Error", error.message));
    setBusy(false);
  }

  byId("agent-scripted").onclick = () =>
    start(scriptedModel, SCRIPTED_TASK, "No model is involved: the steps are fixed. The commands really run.");
  byId("agent-form").onsubmit = (event) => {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(event.target));
    void start(remoteModel(fields), fields.task);
  };
}
