/** The shell's end of the guests' workers. pybash/guests/web_worker.py imports this as `_pybash_guests`. */

import { nodeModule, onNode } from "../platform.js";
import type { Assets } from "../wire.js";
import { canShare, newMailbox, put } from "./blocking.js";
import type { FromGuest, Setup } from "./protocol.js";

const NODE_OPTIONS = { execArgv: [], env: {}, resourceLimits: { stackSizeMb: 16 } };

/** An empty line says that the worker has died. */
type Receive = (line: Uint8Array, failure?: string) => void;

export async function guestWorkers(assets: Assets) {
  const threads = onNode ? await nodeModule<typeof import("node:worker_threads")>("worker_threads") : undefined;
  const url = new URL(assets["guest-worker"].url);

  function open(hear: (message: FromGuest) => void) {
    const died = () => hear(new Uint8Array());
    if (threads) return new threads.Worker(url, NODE_OPTIONS).on("message", hear).on("error", died);
    const worker = new Worker(url, { type: "module" });
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = (event) => {
      event.preventDefault(); // or the shell's worker would fail too
      return event.message ? died() : hear({ failure: `could not load ${url}` });
    };
    return worker;
  }

  function start(language: Setup["language"], receive: Receive) {
    let isAlive = true;
    const worker = open((message) => {
      if (isAlive) "failure" in message ? receive(new Uint8Array(), message.failure) : receive(message);
    });
    const mailbox = canShare ? newMailbox() : undefined;
    worker.postMessage({ language, assets, mailbox } satisfies Setup);
    return {
      send(text: string): void {
        const line = new TextEncoder().encode(text);
        mailbox ? put(mailbox, line) : worker.postMessage(line, [line.buffer]);
      },
      kill(): void {
        isAlive = false;
        void worker.terminate();
      },
    };
  }

  return { start };
}
