/** An interface in the style of Vercel's Sandbox, for code that was written against one. */

import { Bash } from "./bash.js";
import { type Encoding, type FileContent, toBytes } from "./encoding.js";
import { OverlayFs } from "./filesystems.js";
import type { BashOptions } from "./options.js";

export interface SandboxOptions extends BashOptions {
  /** For each command. */
  timeoutMs?: number;
  /** Short for an `OverlayFs` of this directory as `fs`. */
  overlayRoot?: string;
}

export interface RunCommandParams {
  /** A script. `args` are appended, unparsed, to its first command. */
  cmd: string;
  args?: string[];
  cwd?: string;
  env?: Record<string, string>;
  /** Return at once, while the command runs. */
  detached?: boolean;
  /** Changes nothing: the user owns `/` already. */
  sudo?: boolean;
  stdout?: { write(text: string): unknown };
  stderr?: { write(text: string): unknown };
  signal?: AbortSignal;
}

export interface OutputMessage {
  type: "stdout" | "stderr";
  data: string;
  timestamp: Date;
}

export type CommandFinished = SandboxCommand & { exitCode: number };
let lastCommand = 0;

export class SandboxCommand {
  readonly cmdId = `cmd-${++lastCommand}`;
  readonly startedAt = new Date();
  readonly cwd: string;
  exitCode: number | undefined;
  readonly #messages: OutputMessage[] = [];
  readonly #readers: (() => void)[] = [];
  readonly #killer = new AbortController();
  readonly #done: Promise<void>;

  constructor(bash: Bash, params: RunCommandParams, timeoutMs?: number) {
    const { cmd, args, cwd, env, signal } = params;
    this.cwd = cwd ?? bash.getCwd();
    const record = (type: OutputMessage["type"]) => (data: string) => {
      this.#messages.push({ type, data, timestamp: new Date() });
      params[type]?.write(data);
      for (const wake of this.#readers.splice(0)) wake();
    };
    const kill = () => this.#killer.abort();
    if (signal?.aborted) kill();
    signal?.addEventListener("abort", kill);
    const listeners = { onStdout: record("stdout"), onStderr: record("stderr") };
    this.#done = bash
      .exec(cmd, { args, cwd, env, timeoutMs, signal: this.#killer.signal, ...listeners })
      .then((result) => void (this.exitCode = result.exitCode))
      .finally(() => signal?.removeEventListener("abort", kill));
    this.#done.catch(() => {}); // whoever waits is told
  }

  /** The output so far, and then the rest as it is written. */
  async *logs(): AsyncGenerator<OutputMessage> {
    for (let next = 0; next < this.#messages.length || this.exitCode === undefined; ) {
      if (next < this.#messages.length) yield this.#messages[next++];
      else await Promise.race([this.#done, new Promise<void>((wake) => this.#readers.push(wake))]);
    }
  }

  async wait(): Promise<CommandFinished> {
    await this.#done;
    return this as CommandFinished;
  }

  async output(stream: OutputMessage["type"] | "both" = "both"): Promise<string> {
    await this.#done;
    return this.#messages.map(({ type, data }) => (stream === "both" || stream === type ? data : "")).join("");
  }

  stdout(): Promise<string> {
    return this.output("stdout");
  }

  stderr(): Promise<string> {
    return this.output("stderr");
  }

  async kill(): Promise<void> {
    this.#killer.abort();
    await this.#done;
  }
}

type Overrides = Omit<RunCommandParams, "cmd" | "detached">;

export class Sandbox {
  #timeoutMs?: number;

  private constructor(readonly bashEnvInstance: Bash) {}

  static async create({ timeoutMs, overlayRoot, ...options }: SandboxOptions = {}): Promise<Sandbox> {
    if (overlayRoot && options.fs) throw new TypeError("give either `fs` or `overlayRoot`");
    if (overlayRoot) options.fs = new OverlayFs({ root: overlayRoot });
    const sandbox = new Sandbox(new Bash(options));
    sandbox.#timeoutMs = timeoutMs;
    await sandbox.bashEnvInstance.ready;
    return sandbox;
  }

  runCommand(params: RunCommandParams & { detached: true }): Promise<SandboxCommand>;
  runCommand(params: RunCommandParams): Promise<CommandFinished>;
  runCommand(command: string, args?: string[] | Overrides, options?: Overrides): Promise<CommandFinished>;
  async runCommand(first: string | RunCommandParams, args?: string[] | Overrides, options?: Overrides) {
    const params = typeof first === "string" ? { cmd: first, ...(Array.isArray(args) ? { args } : args), ...options } : first;
    const command = new SandboxCommand(this.bashEnvInstance, params, this.#timeoutMs);
    return "detached" in params && params.detached ? command : command.wait();
  }

  #at(path: string): string {
    return this.bashEnvInstance.fs.resolvePath(this.bashEnvInstance.getCwd(), path);
  }

  async writeFiles(files: Record<string, FileContent | { content: FileContent; encoding?: Encoding }>): Promise<void> {
    const write = ([path, file]: [string, (typeof files)[string]]) => {
      const content = typeof file === "object" && "content" in file ? toBytes(file.content, file.encoding) : file;
      return this.bashEnvInstance.writeFile(path, content);
    };
    await Promise.all(Object.entries(files).map(write));
  }

  readFile(path: string, encoding?: Encoding): Promise<string> {
    return this.bashEnvInstance.fs.readFile(this.#at(path), encoding);
  }

  mkDir(path: string, options?: { recursive?: boolean }): Promise<void> {
    return this.bashEnvInstance.fs.mkdir(this.#at(path), options);
  }

  /** Gives later commands that much longer, if the sandbox has a `timeoutMs`. */
  async extendTimeout(ms: number): Promise<void> {
    if (this.#timeoutMs !== undefined) this.#timeoutMs += ms;
  }

  /** Ends the commands that are running. The files can still be read. */
  stop(): Promise<void> {
    return this.bashEnvInstance.cancel();
  }
}
