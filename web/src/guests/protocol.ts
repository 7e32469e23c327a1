/** What passes between the shell's worker and a guest's. The lines are those of pybash/guests/process_main.py. */

import type { Assets } from "../wire.js";
import type { Soon } from "./blocking.js";

export interface Setup {
  language: "python" | "javascript";
  assets: Assets;
  mailbox?: SharedArrayBuffer;
}

/** A failure means that the runtime could not be loaded. */
export type FromGuest = Uint8Array | { failure: string };

/** Sends a guest's request to the shell. It throws once the program has exited. */
export type Call = (request: Uint8Array) => Soon<Uint8Array>;

/** A new instance of a runtime, for one program. */
export interface Instance {
  memory: WebAssembly.Memory;
  run(): Promise<void>;
}

/** The instance's memory cannot grow past `cap` bytes. */
export type Instantiate = (cap: number) => Promise<Instance>;
