/** The page's end of the one worker that all shells share. */

import { assets } from "pybash-assets";
import { Cancel } from "./hooks.js";
import { nodeModule, onNode } from "./platform.js";
import { pack, unpack } from "./wire.js";
import type { FromPython, FromWorker, Outcome, PageFunction, Progress, ToPython, ToWorker } from "./wire.js";

/** A load that shows no sign of life for this long has failed. */
const STALL_MS = 60_000;
/** The number of Python's `Package`, which does what needs no shell. */
export const PACKAGE = 0;

let last = 0;
const abandoned = new FinalizationRegistry<[Runtime, number]>(([runtime, number]) => void runtime.release(number));

interface Channel {
  send(message: ToWorker): void;
  /** An idle worker must not keep a Node process running. */
  keepAlive(busy: boolean): void;
  close(): void;
}

async function startWorker(receive: (message: FromWorker) => void): Promise<Channel> {
  const url = new URL(assets.worker.url);
  if (onNode) {
    const threads = await nodeModule<typeof import("node:worker_threads")>("worker_threads");
    const worker = new threads.Worker(url, { execArgv: [] });
    worker.on("message", receive).on("error", (error) => receive({ failure: error.message }));
    worker.on("exit", () => receive({ failure: "its worker has stopped" }));
    return {
      send: (message) => worker.postMessage(message),
      keepAlive: (busy) => (busy ? worker.ref() : worker.unref()),
      close: () => void worker.terminate(),
    };
  }
  const worker = new Worker(url, { type: "module" });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => receive({ failure: event.message ?? `could not load ${url}` });
  return { send: (message) => worker.postMessage(message), keepAlive() {}, close: () => worker.terminate() };
}

export class Runtime {
  static #shared?: Runtime;

  /** After a failure, new shells get a new runtime. */
  static get shared(): Runtime {
    return Runtime.#shared && !Runtime.#shared.#failure ? Runtime.#shared : (Runtime.#shared = new Runtime());
  }

  readonly progressListeners = new Set<(progress: Progress) => void>();
  /** Each shell's `context`, by its number. */
  readonly contexts = new Map<number, unknown>();
  readonly #channel = startWorker((message) => this.#receive(message));
  readonly #waiting = new Map<number, { resolve(value: any): void; reject(error: Error): void }>();
  readonly #functions = new Map<number, PageFunction>();
  #failure?: Error;
  #stall?: ReturnType<typeof setTimeout>;

  private constructor() {
    this.#expectProgress();
    this.#channel.then(
      (channel) => channel.send({ assets }),
      (error) => this.#fail(error.message),
    );
  }

  /** A number that nothing else has. */
  number(): number {
    return ++last;
  }

  /** The number for a Python object that is to last as long as `owner`. */
  numberFor(owner: object): number {
    abandoned.register(owner, [this, this.number()]);
    return last;
  }

  release(number: number): Promise<void> {
    this.contexts.delete(number);
    return this.call<void>(PACKAGE, "dispose", number).catch(() => {});
  }

  /** Calls a method of a Python object. Functions among the arguments reach Python as `PageFunction`s. */
  call<Value>(target: number, method: string, ...args: unknown[]): Promise<Value> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const id = this.number();
      this.#send({ id, target, method, args });
      this.#waiting.set(id, { resolve, reject });
      this.#updateKeepAlive();
    });
  }

  #send(message: ToPython): void {
    const packet = pack(message, (target) => {
      this.#functions.set(this.number(), target);
      return last;
    });
    this.#channel.then((channel) => channel.send(packet)).catch((error) => this.#fail(error.message));
  }

  #updateKeepAlive(): void {
    if (onNode) this.#channel.then((channel) => channel.keepAlive(this.#waiting.size > 0)).catch(() => {});
  }

  #expectProgress(): void {
    clearTimeout(this.#stall);
    this.#stall = setTimeout(() => this.#fail(`loading made no progress for ${STALL_MS / 1000} s`), STALL_MS);
  }

  #receive(message: FromWorker): void {
    if (this.#failure) return;
    if (typeof message === "string" || "json" in message) this.#handle(unpack(message));
    else if ("failure" in message) this.#fail(message.failure);
    else if ("started" in message) clearTimeout(this.#stall);
    else {
      this.#expectProgress();
      for (const listener of this.progressListeners) listener(message.progress);
    }
  }

  #handle(message: FromPython): void {
    if ("release" in message) this.#functions.delete(message.release);
    else if ("function" in message) void this.#answer(this.#functions.get(message.function)!, message.args, message.call);
    else {
      const caller = this.#waiting.get(message.id)!;
      this.#waiting.delete(message.id);
      this.#updateKeepAlive();
      if (message.error) caller.reject(Object.assign(new Error(message.error.message), message.error));
      else caller.resolve(message.value ?? undefined);
    }
  }

  async #answer(target: PageFunction, args: unknown[], call?: number): Promise<void> {
    if (call === undefined) return void target(...args);
    try {
      this.#send({ answer: call, value: await target(...args) });
    } catch (thrown) {
      const error: Outcome["error"] = { message: thrown instanceof Error ? thrown.message : String(thrown) };
      const { code } = (thrown ?? {}) as { code?: unknown };
      if (thrown instanceof Cancel) error.status = thrown.status;
      else if (typeof code === "string" && /^E[A-Z]+$/.test(code)) error.code = code;
      this.#send({ answer: call, error });
    }
  }

  #fail(reason: string): void {
    this.#failure ??= new Error(`the pybash runtime failed: ${reason}`);
    clearTimeout(this.#stall);
    for (const caller of this.#waiting.values()) caller.reject(this.#failure);
    this.#waiting.clear();
    this.#functions.clear();
    this.#channel.then((channel) => channel.close()).catch(() => {});
  }
}
