import { Bash } from "pybash-sandbox";
import { setUpAgent } from "./agent.js";
import { byId } from "./dom.js";
import { FILES } from "./examples.js";
import { FilePanel } from "./files.js";
import { setUpScript } from "./script.js";
import { Console } from "./terminal.js";
import "./style.css";

const showStatus = (text) => (byId("status").textContent = text);

const bash = new Bash({
  files: FILES,
  env: { TERM: "xterm-256color" },
  session: true,
  executionLimits: { maxOutputSize: 4 << 20, maxExecutionTimeMs: 600_000 }, // a terminal shows little, and has Ctrl-C
  onProgress: ({ loaded, total }) => showStatus(`Loading… ${Math.floor((100 * loaded) / total)}%`),
});
const files = new FilePanel(bash.fs);
const terminal = new Console(bash, () => files.refresh());
const started = terminal.start().then(async () => {
  await files.refresh();
  showStatus("Ready");
});
started.catch((error) => showStatus(error.message));
setUpScript((script) => started.then(() => terminal.run(script, { echo: true })));
setUpAgent(bash, () => files.refresh());

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => terminal.applyTheme();
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  style.colorScheme = (style.colorScheme ? style.colorScheme === "dark" : prefersDark.matches) ? "light" : "dark";
  terminal.applyTheme();
};
