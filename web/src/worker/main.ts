/** The worker: it starts Python, and passes packets between that and the page. */

import { nodeModule, onNode } from "../platform.js";
import type { FromWorker, ToWorker } from "../wire.js";
import { type Deliver, startPython } from "./python.js";

const threads = onNode ? await nodeModule<typeof import("node:worker_threads")>("worker_threads") : undefined;
const port = (threads?.parentPort ?? self) as unknown as MessagePort;
let python: Promise<Deliver>;

function post(message: FromWorker): void {
  if (typeof message === "string" || !("blobs" in message)) return port.postMessage(message);
  port.postMessage(message, message.blobs.map((blob) => blob.buffer as ArrayBuffer));
}

function fail(error: unknown): void {
  post({ failure: error instanceof Error ? error.message : String(error) });
}

port.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if (typeof data === "object" && "assets" in data) {
    python = startPython(data.assets, post, fail);
    python.then(() => post({ started: true }), fail);
  } else {
    python.then((deliver) => (typeof data === "string" ? deliver(data) : deliver(data.json, data.blobs))).catch(fail);
  }
};
