/** The messages between a page and the worker. pybash/browser/bridge.py answers the requests. */

export interface Request {
  id: number;
  shell: number;
  method: "create" | "exec" | "cancel" | "dispose" | "read" | "write" | "exists" | "list";
  args: unknown[];
}

/** A reply without an `id` says that the runtime has failed for good. */
export interface Reply {
  id?: number;
  value?: unknown;
  error?: string;
}

export const onNode = typeof process === "object" && Boolean(process.versions?.node);

/** Imports one of Node's modules in a way that bundlers for the browser leave alone. */
export function nodeModule<Module>(name: string): Promise<Module> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ `node:${name}`);
}
