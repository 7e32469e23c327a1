/** The messages between the page and the worker. pybash/browser/wire.py is the other end. */

/** The runtime's files by name: "worker", "wasm", "boot", and the archives that are fetched on first use. */
export type Assets = Record<string, { url: string; size: number }>;

export interface Progress {
  /** Bytes of the files that the runtime needs in order to start. */
  loaded: number;
  total: number;
}

/** A message as JSON. Any byte arrays travel beside it, and functions stay in the page, known by number. */
export type Packet = string | { json: string; blobs: Uint8Array[] };

export type ToWorker = Packet | { assets: Assets };
export type FromWorker = Packet | { progress: Progress } | { started: true } | { failure: string };

export interface Outcome {
  value?: unknown;
  /** The fields of an `Error`. */
  error?: { message: string; status?: number; code?: string };
}

export type ToPython = { id: number; target: number; method: string; args: unknown[] } | ({ answer: number } & Outcome);
export type FromPython =
  | ({ id: number } & Outcome)
  | { function: number; args: unknown[]; /** Absent if no answer is wanted. */ call?: number }
  | { release: number };

export type PageFunction = (...args: any[]) => unknown;
const BYTES = "\0bytes";
const FUNCTION = "\0function";

/** Arrives in Python as the object with this number. */
export const reference = (number: number) => ({ "\0object": number });

export function pack(message: ToPython, keep: (target: PageFunction) => number): Packet {
  const blobs: Uint8Array[] = [];
  const json = JSON.stringify(message, function (key, value) {
    const original = this[key]; // `value` has been through Buffer's toJSON
    if (original instanceof Uint8Array) return { [BYTES]: blobs.push(original) - 1 };
    return typeof value === "function" ? { [FUNCTION]: keep(value) } : value;
  });
  return blobs.length ? { json, blobs } : json;
}

export function unpack(packet: Packet): FromPython {
  if (typeof packet === "string") return JSON.parse(packet);
  return JSON.parse(packet.json, (_, value) => (value?.[BYTES] === undefined ? value : packet.blobs[value[BYTES]]));
}
