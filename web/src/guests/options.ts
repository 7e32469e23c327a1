/** The `javascript` option. pybash/browser/guests.py makes Python's `JavaScript` from it. */

import { refuseOthers } from "../unknown.js";

export interface JavaScriptConfig {
  /** Code that runs before each program. */
  bootstrap?: string;
  /** Bytes that one program may use: 64 MiB by default. */
  memory?: number;
  /**
   * Gives programs a global `tools`: `tools.math.add({a: 1})` calls this with "math.add" and the argument as JSON. It
   * returns JSON, or "" for `undefined`. The signal aborts if the program is stopped meanwhile.
   */
  invokeTool?(path: string, argsJson: string, signal: AbortSignal): string | Promise<string>;
}

function toolSettings(invokeTool: NonNullable<JavaScriptConfig["invokeTool"]>) {
  const running = new Map<number, AbortController>();
  return {
    async invoke(number: number, path: string, argsJson: string) {
      running.set(number, new AbortController());
      try {
        return await invokeTool(path, argsJson, running.get(number)!.signal);
      } finally {
        running.delete(number);
      }
    },
    abort: (number: number) => running.get(number)?.abort(),
  };
}

export function javascriptSettings(config: true | JavaScriptConfig) {
  const { bootstrap, memory, invokeTool, ...others } = config === true ? {} : config;
  refuseOthers(others);
  if (typeof (bootstrap ?? "") !== "string") throw new TypeError("javascript.bootstrap must be a string");
  if (memory !== undefined && !(Number.isInteger(memory) && memory > 0)) throw new TypeError("javascript.memory must be a number of bytes");
  return { bootstrap: bootstrap ?? "", memory, tools: invokeTool && toolSettings(invokeTool) };
}
