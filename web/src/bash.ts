/** A sandbox. Python runs in a worker, so the page never waits for it. pybash/browser/shell.py is its other half. */

import { commandSettings, type CustomCommand } from "./commands.js";
import type { FileContent } from "./encoding.js";
import { FileSystem } from "./files.js";
import type { Volume } from "./filesystems.js";
import { type Hooks, observed } from "./hooks.js";
import { type BashOptions, type ExecOptions, execSettings, settings } from "./options.js";
import { type ExecResult, liveOutput, type Raw, refusal, withText } from "./result.js";
import { PACKAGE, Runtime } from "./runtime.js";
import { Store } from "./store.js";
import { pluginSettings, type TransformPlugin, type TransformResult } from "./transforms.js";

/** JSON-safe data with a format version. Python's `restore` takes it too. */
export type Snapshot = Record<string, unknown>;

interface Start {
  cwd: string;
  env: Record<string, string>;
}

const CANCELLED = 130;

export class Bash {
  /** Settles when the runtime has loaded. Every method waits for it anyway. */
  readonly ready: Promise<void>;
  readonly fs = new FileSystem(
    (...request) => this.#call("file", ...request),
    (...request) => this.#change("file", ...request),
    "/",
  );
  readonly #runtime: Runtime;
  readonly #number: number;
  readonly #hooks?: Hooks;
  readonly #volume?: Volume;
  /** Whether Python has to finish making the shell before it can take a call. */
  readonly #opensSlowly: boolean;
  #start: Start;
  #store?: Store;
  #disposed = false;

  constructor(options?: BashOptions);
  /** @internal */
  constructor(options: BashOptions, original: Bash);
  constructor(options: BashOptions = {}, original?: Bash) {
    const runtime = (this.#runtime = original ? original.#runtime : Runtime.shared);
    this.#number = runtime.numberFor(this);
    this.#volume = options.fs;
    this.#opensSlowly = options.fs !== undefined || options.persist !== undefined;
    this.context = options.context;
    this.#hooks = options.hooks;
    this.#start = { cwd: options.cwd ?? "/home/user", env: { ...options.env } };
    const request = original ? original.#number : settings(runtime, options);
    const create = () => runtime.call<Start>(PACKAGE, original ? "fork" : "create", this.#number, request);
    this.ready = this.#open(options.fs ? options.fs.ready.then(create) : create(), options);
    this.ready.catch(() => {}); // whoever uses the shell is told
  }

  /** Custom commands see this as `ctx.context`. It can be changed at any time. */
  get context(): any {
    return this.#runtime.contexts.get(this.#number);
  }

  set context(value: unknown) {
    this.#runtime.contexts.set(this.#number, value);
  }

  async #open(created: Promise<Start>, { persist, onProgress }: BashOptions): Promise<void> {
    if (onProgress) this.#runtime.progressListeners.add(onProgress);
    this.#start = await created.finally(() => this.#runtime.progressListeners.delete(onProgress!));
    if (persist === undefined) return;
    const store = await Store.open(persist);
    try {
      const saved = await store.load();
      if (saved) await this.#runtime.call(this.#number, "load_snapshot", saved);
      this.#store = store;
    } catch (error) {
      await store.close();
      throw error;
    }
  }

  async #call<Value>(method: string, ...args: unknown[]): Promise<Value> {
    if (this.#disposed) throw new Error("this shell has been disposed");
    if (this.#opensSlowly) await Promise.all([this.ready, this.#volume?.ready]);
    try {
      return await this.#runtime.call(this.#number, method, ...args);
    } finally {
      await this.ready; // if that failed, it has the real reason
    }
  }

  /** A call after which a persistent shell is saved. */
  async #change<Value>(method: string, ...args: unknown[]): Promise<Value> {
    const value = await this.#call<Value>(method, ...args);
    if (!this.#disposed) await this.#save();
    return value;
  }

  #save(): Promise<void> | undefined {
    return this.#store?.save(() => this.#runtime.call(this.#number, "checkpoint"));
  }

  /** Whatever the script does, the outcome is a result. It rejects for the caller's mistakes and a failed runtime. */
  exec(script: string, options: ExecOptions = {}): Promise<ExecResult> {
    return this.#hooks ? observed(this.#hooks, script, (text) => this.#run(text, options)) : this.#run(script, options);
  }

  async #run(script: string, options: ExecOptions): Promise<ExecResult> {
    const { signal, onStdout, onStderr } = options;
    const keywords = execSettings(options);
    if (signal) await untilAborted(this.ready, signal);
    if (signal?.aborted) return refusal("cancelled", CANCELLED);
    const number = this.#runtime.number();
    const abort = () => void this.#call("abort", number).catch(() => {});
    const show = (onStdout || onStderr) && liveOutput([onStdout, onStderr]);
    const mistakes: unknown[] = [];
    const listener: typeof show =
      show &&
      ((chunks) => {
        try {
          if (!mistakes.length) show(chunks);
        } catch (error) {
          mistakes.push(error);
          abort();
        }
      });
    signal?.addEventListener("abort", abort);
    try {
      const result = await this.#change<Raw<ExecResult>>("run", number, script, keywords, listener);
      if (mistakes.length) throw mistakes[0];
      return withText<ExecResult>(result);
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }

  /** Runs a script that is in the sandbox's files. `args` become its parameters. */
  async execFile(path: string, options: ExecOptions = {}): Promise<ExecResult> {
    return this.exec(await this.#call("_file_runner"), { ...options, args: [path, ...(options.args ?? [])] });
  }

  /** Ends all this shell's running scripts, with status 130. */
  cancel(): Promise<void> {
    return this.#call("cancel");
  }

  registerCommand(command: CustomCommand): Promise<void> {
    return this.#call("register", commandSettings(this.#runtime, command));
  }

  /** It runs after the plugins that the shell has already. */
  registerTransformPlugin(plugin: TransformPlugin): Promise<void> {
    return this.#call("add_plugin", pluginSettings(plugin));
  }

  /** What the shell's plugins make of a script, which is not run. */
  transform(script: string): Promise<TransformResult> {
    return this.#call("transform", script);
  }

  /** For a prompt: the word that ends `line`, as it was `typed`, and the `words` that could replace it. */
  complete(line: string): Promise<{ typed: string; words: string[] }> {
    return this.#call("complete", line);
  }

  /** @internal */
  describeTool<Description>(name: string, maxOutput: number): Promise<Description> {
    return this.#call("tool", name, maxOutput);
  }

  /** Relative paths start at the shell's first directory, here and in `writeFile`. */
  readFile(path: string): Promise<string> {
    return this.fs.readFile(this.fs.resolvePath(this.getCwd(), path));
  }

  writeFile(path: string, content: FileContent): Promise<void> {
    return this.fs.writeFile(this.fs.resolvePath(this.getCwd(), path), content);
  }

  /** Where scripts start. */
  getCwd(): string {
    return this.#start.cwd;
  }

  /** The variables with which scripts start. The default ones are among them once the shell is `ready`. */
  getEnv(): Record<string, string> {
    return { ...this.#start.env };
  }

  snapshot({ files = true } = {}): Promise<Snapshot> {
    return this.#call("take_snapshot", files);
  }

  /** On bad data it rejects with a `SnapshotError` and changes nothing. */
  restore(snapshot: Snapshot): Promise<void> {
    return this.#change("load_snapshot", snapshot);
  }

  /** Goes back to the state in which the shell was made. */
  reset(): Promise<void> {
    return this.#change("reset");
  }

  /** An independent copy, made in constant time. It does not `persist`. */
  async fork(): Promise<Bash> {
    if (this.#disposed) throw new Error("this shell has been disposed");
    await this.ready;
    const twin = new Bash({ hooks: this.#hooks, context: this.context }, this);
    await twin.ready;
    return twin;
  }

  /** Ends its scripts and frees its memory. */
  async dispose(): Promise<void> {
    if (this.#disposed) return;
    this.#disposed = true;
    await this.ready.catch(() => {});
    try {
      if (this.#store) await this.#runtime.call(this.#number, "finish").then(() => this.#save());
    } finally {
      await this.#store?.close();
      await this.#runtime.release(this.#number);
    }
  }
}

function untilAborted(promise: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const stop = () => resolve();
    if (signal.aborted) return stop();
    signal.addEventListener("abort", stop, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", stop));
  });
}
