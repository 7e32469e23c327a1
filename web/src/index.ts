/** A sandboxed bash for browsers and Node. Python runs in a worker, so the page never waits for it. */

import type { Request } from "./protocol.js";
import { request } from "./runtime.js";

export type FileContent = string | Uint8Array;

export interface BashOptions {
  files?: Record<string, FileContent>;
  env?: Record<string, string>;
  cwd?: string;
}

export interface ExecOptions {
  env?: Record<string, string>;
  replaceEnv?: boolean;
  cwd?: string;
  stdin?: FileContent;
  /** Appended, unparsed, to the script's first command. */
  args?: string[];
  signal?: AbortSignal;
}

export interface ExecResult {
  stdout: string;
  stderr: string;
  exitCode: number;
  env: Record<string, string>;
}

function defined(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null));
}

let lastShell = 0;
const abandoned = new FinalizationRegistry<number>((shell) => void request(shell, "dispose").catch(() => {}));

export class Bash {
  /** Settles when the runtime has loaded. Every method waits for it anyway. */
  readonly ready: Promise<void>;
  readonly #shell = ++lastShell;

  readonly fs = {
    readFile: async (path: string) => new TextDecoder().decode(await this.fs.readFileBuffer(path)),
    readFileBuffer: (path: string) => this.#request<Uint8Array>("read", path),
    writeFile: (path: string, content: FileContent) => this.#request<void>("write", path, content),
    exists: (path: string) => this.#request<boolean>("exists", path),
    readdir: (path: string) => this.#request<string[]>("list", path),
  };

  constructor({ files, env, cwd }: BashOptions = {}) {
    this.ready = request(this.#shell, "create", defined({ files, env, cwd }));
    this.ready.catch(() => {}); // whoever uses the shell is told
    abandoned.register(this, this.#shell);
  }

  async exec(script: string, { env, replaceEnv, cwd, stdin, args, signal }: ExecOptions = {}): Promise<ExecResult> {
    await this.ready;
    signal?.throwIfAborted();
    const cancel = () => void this.#request("cancel");
    signal?.addEventListener("abort", cancel);
    try {
      return await this.#request("exec", script, defined({ env, replace_env: replaceEnv, cwd, stdin, args }));
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  async #request<Value>(method: Request["method"], ...args: unknown[]): Promise<Value> {
    await this.ready;
    return request(this.#shell, method, ...args);
  }
}
