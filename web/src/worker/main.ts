/** The worker: it starts Python, and passes packets between that and the page. */

import { nodeModule, onNode } from "../platform.js";
import type { FromWorker, ToWorker } from "../wire.js";
import { type Deliver, startPython } from "./python.js";

const threads = onNode ? await nodeModule<typeof import("node:worker_threads")>("worker_threads") : undefined;
const port = (threads?.parentPort ?? self) as unknown as MessagePort;
let python: Promise<Deliver>;

function post(message: FromWorker): void {
  const buffers = "json" in message ? message.blobs?.map((blob) => blob.buffer as ArrayBuffer) : undefined;
  port.postMessage(message, buffers ?? []);
}

function fail(error: unknown): void {
  post({ failure: error instanceof Error ? error.message : String(error) });
}

port.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if ("assets" in data) {
    python = startPython(data.assets, post, fail);
    python.then(() => post({ started: true }), fail);
  } else {
    python.then((deliver) => deliver(data.json, data.blobs)).catch(fail);
  }
};
