/** The page's end of the one worker that all shells share. */

import { nodeModule, onNode, type Reply, type Request } from "./protocol.js";

interface Channel {
  send(request: Request): void;
  /** An idle worker must not keep a Node process running. */
  keepAlive(busy: boolean): void;
}

async function startWorker(receive: (reply: Reply) => void): Promise<Channel> {
  const url = new URL("pybash-worker.js", import.meta.url);
  const fail = (reason: string) => receive({ error: `the pybash runtime failed: ${reason}` });
  if (onNode) {
    const threads = await nodeModule<typeof import("node:worker_threads")>("worker_threads");
    const worker = new threads.Worker(url, { execArgv: [] });
    worker.on("message", receive).on("error", (error) => fail(error.message));
    return { send: (request) => worker.postMessage(request), keepAlive: (busy) => (busy ? worker.ref() : worker.unref()) };
  }
  const worker = new Worker(url, { type: "module" });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => fail(event.message ?? `could not load ${url}`);
  return { send: (request) => worker.postMessage(request), keepAlive() {} };
}

const waiting = new Map<number, (reply: Reply) => void>();
let channel: Promise<Channel> | undefined;
let failure: Reply | undefined;
let lastId = 0;

function receive(reply: Reply): void {
  if (reply.id === undefined) failure = reply;
  for (const id of reply.id === undefined ? [...waiting.keys()] : [reply.id]) waiting.get(id)?.(reply);
}

export async function request<Value>(shell: number, method: Request["method"], ...args: unknown[]): Promise<Value> {
  const worker = await (channel ??= startWorker(receive));
  const id = ++lastId;
  try {
    const reply =
      failure ??
      (await new Promise<Reply>((resolve) => {
        waiting.set(id, resolve);
        worker.keepAlive(true);
        worker.send({ id, shell, method, args });
      }));
    if (reply.error !== undefined) throw new Error(reply.error);
    return reply.value as Value;
  } finally {
    waiting.delete(id);
    worker.keepAlive(waiting.size > 0);
  }
}
