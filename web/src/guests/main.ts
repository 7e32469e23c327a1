/** A guest's worker. It runs one program at a time, and is terminated at the deadline. */

import { nodeModule, onNode } from "../platform.js";
import { assetReader } from "../worker/source.js";
import { after, type Soon, take } from "./blocking.js";
import { loadJavaScript } from "./javascript.js";
import type { Call, FromGuest, Setup } from "./protocol.js";
import { loadPython } from "./python.js";

const LONGEST_LINE = 96 << 20;
const MOST_KEPT = 128 << 20;
const threads = onNode ? await nodeModule<typeof import("node:worker_threads")>("worker_threads") : undefined;
const port = (threads?.parentPort ?? self) as unknown as MessagePort;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

const early: unknown[] = [];
let deliver: ((message: any) => void) | undefined;
port.onmessage = ({ data }) => (deliver ? deliver(data) : early.push(data));

async function nextMessage<Message>(): Promise<Message> {
  if (early.length) return early.shift() as Message;
  return new Promise((resolve) => {
    deliver = (message) => ((deliver = undefined), resolve(message));
  });
}

function send(mark: "?" | "!", text: Uint8Array): void {
  const line = new Uint8Array(1 + Math.min(text.length, LONGEST_LINE));
  line[0] = mark.charCodeAt(0);
  line.set(text.subarray(0, LONGEST_LINE), 1);
  port.postMessage(line, [line.buffer]);
}

async function serve({ language, assets, mailbox }: Setup): Promise<never> {
  const receive = (): Soon<Uint8Array> => (mailbox ? take(mailbox) : nextMessage());
  const exited = new Error("the program has exited");
  const call: Call = (request) => {
    send("?", request);
    return after(receive(), (reply) => {
      if (decoder.decode(request.subarray(0, 7)) === '["exit"') throw exited;
      return reply;
    });
  };
  const instantiate = await (language === "python" ? loadPython : loadJavaScript)(await assetReader(assets), call);
  for (;;) {
    const [cap] = JSON.parse(decoder.decode(await receive()));
    const { memory, run } = await instantiate(cap);
    const problem = await run().catch((error) => (error === exited ? "" : error.message));
    // An idle worker collects no garbage, and one that has a problem is not kept.
    send("!", encoder.encode(JSON.stringify(problem || (memory.buffer.byteLength > MOST_KEPT ? "it is too large to keep" : ""))));
  }
}

nextMessage<Setup>()
  .then(serve)
  .catch((error) => port.postMessage({ failure: error.message } satisfies FromGuest));
