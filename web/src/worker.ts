/** The worker: it loads Pyodide and the wheel from beside this file, and passes requests to Python. */

import { nodeModule, onNode, type Reply, type Request } from "./protocol.js";

async function loadBridge(): Promise<(request: Request) => Promise<Reply>> {
  const folder = new URL("pyodide/", import.meta.url);
  const { loadPyodide }: typeof import("pyodide") = await import(new URL("pyodide.mjs", folder).href);
  const base = onNode ? (await nodeModule<typeof import("node:url")>("url")).fileURLToPath(folder) : folder.href;
  const pyodide = await loadPyodide({ indexURL: base, packageBaseUrl: base });
  const problems: string[] = [];
  await pyodide.loadPackage("pybash-sandbox", { messageCallback() {}, errorCallback: (text) => problems.push(text) });
  if (problems.length) throw new Error(problems.join("\n"));
  return pyodide.pyimport("pybash.browser.bridge").handle;
}

const threads = onNode ? await nodeModule<typeof import("node:worker_threads")>("worker_threads") : undefined;
const port = (threads?.parentPort ?? self) as unknown as MessagePort;
const bridge = loadBridge();

function fail(error: unknown): void {
  port.postMessage({ error: `the pybash runtime failed: ${error}` } satisfies Reply);
}

bridge.catch(fail);
port.onmessage = ({ data }: MessageEvent<Request>) => {
  bridge.then(async (handle) => port.postMessage(await handle(data))).catch(fail);
};
