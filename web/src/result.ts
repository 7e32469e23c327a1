/** What a script gave, at the end and while it runs. */

import { toText } from "./encoding.js";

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

/** Adds the text forms. The bytes are not enumerable, so that a result stays fit for JSON. */
export function withText<Result extends Output>(raw: Omit<Result, "stdout" | "stderr">): Result {
  const { stdoutBytes, stderrBytes, ...rest } = raw as Result;
  const result = { ...rest, stdout: toText(stdoutBytes), stderr: toText(stderrBytes) };
  return Object.defineProperties(result, { stdoutBytes: { value: stdoutBytes }, stderrBytes: { value: stderrBytes } }) as Result;
}

/** The result of a script that never started. */
export function refusal(message: string, exitCode: number): ExecResult {
  const streams = { stdoutBytes: new Uint8Array(), stderrBytes: new TextEncoder().encode(`pybash: ${message}\n`) };
  return withText({ ...streams, exitCode, env: {}, limit: null, metadata: {} });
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
