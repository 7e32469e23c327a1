// The JavaScript shells: for each line of {script, files}, print [seconds, stdout].
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const cwd = "/home/user";
const plenty = 1e9;
const print = process.stdout.write.bind(process.stdout);

const engines = {
  async "pybash-web"(files) {
    const { Bash } = await import("../dist/site/pybash.js");
    const shell = new Bash({ files, cwd });
    await shell.ready;
    return (script) => shell.exec(script);
  },
  async "just-bash"(files) {
    const { Bash } = await import("just-bash");
    const counts = "CommandCount LoopIterations AwkIterations SedIterations JqIterations WorkUnits".split(" ");
    const executionLimits = Object.fromEntries(counts.map((count) => [`max${count}`, plenty]));
    const shell = new Bash({ files, cwd, executionLimits, defenseInDepth: false });
    return (script) => shell.exec(script, { rawScript: true });
  },
  async "bashkit-wasm"(files) {
    const { initBashkit, Bash } = await import("@everruns/bashkit-wasm");
    await initBashkit(readFileSync(new URL("node_modules/@everruns/bashkit-wasm/bashkit_wasm_bg.wasm", import.meta.url)));
    const shell = new Bash({ files, cwd, profile: "interactive", maxCommands: plenty, maxLoopIterations: plenty, maxMemory: plenty });
    return (script) => shell.execute(script);
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { script, files } = JSON.parse(line);
  const run = await engines[process.argv[2]](files);
  const start = performance.now();
  const { stdout } = await run(script).catch((error) => ({ stdout: String(error) }));
  print(JSON.stringify([(performance.now() - start) / 1000, stdout]) + "\n");
}
process.exit();
