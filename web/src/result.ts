/** What a script gave, at the end and while it runs. */

import { type FileContent, toBytes, toText } from "./encoding.js";

export interface Output {
  /** Bytes that are not UTF-8 show as U+FFFD here. The `Bytes` forms are exact. */
  stdout: string;
  stderr: string;
  stdoutBytes: Uint8Array;
  stderrBytes: Uint8Array;
  exitCode: number;
}

export interface ExecResult extends Output {
  /** The exported variables at the end. */
  env: Record<string, string>;
  /** The limit that ended the script, if one did. */
  limit: string | null;
  metadata: Record<string, unknown>;
}

export type Listener = (text: string) => void;

/** As Python sends it, with each stream as text or bytes. */
export type Raw<Result extends Output> = Omit<Result, `std${string}`> & Record<"stdout" | "stderr", FileContent>;

const asText = (data: FileContent) => (typeof data === "string" ? data : toText(data));

/** Gives each stream both forms. The bytes are not enumerable, so that a result stays fit for JSON. */
export function withText<Result extends Output>(raw: Raw<Result>): Result {
  let { stdout, stderr }: Record<"stdout" | "stderr", FileContent> = raw;
  const result = { ...raw, stdout: asText(stdout), stderr: asText(stderr) };
  return Object.defineProperties(result, {
    stdoutBytes: { get: () => (stdout = toBytes(stdout)) },
    stderrBytes: { get: () => (stderr = toBytes(stderr)) },
  }) as unknown as Result;
}

/** The result of a script that never started. */
export function refusal(message: string, exitCode: number): ExecResult {
  return withText<ExecResult>({ stdout: "", stderr: `pybash: ${message}\n`, exitCode, env: {}, limit: null, metadata: {} });
}

/** Hands chunks to the listeners as text, never splitting a character. */
export function liveOutput(listeners: (Listener | undefined)[]): (chunks: [fd: number, data: Uint8Array][]) => void {
  const decoders = listeners.map(() => new TextDecoder("utf-8", { ignoreBOM: true }));
  return (chunks) => {
    for (const [fd, data] of chunks) {
      const text = decoders[fd - 1].decode(data, { stream: true });
      if (text) listeners[fd - 1]?.(text);
    }
  };
}
