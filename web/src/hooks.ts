/** Functions of the page that watch, rewrite or cancel what a shell does. */

import { type ExecResult, refusal } from "./result.js";

/** Throw it in a `before` hook to refuse the script or command, with this message and status. */
export class Cancel extends Error {
  constructor(
    message = "cancelled by a hook",
    readonly status = 126,
  ) {
    super(message);
  }
}

type Reply<Value> = Value | void | Promise<Value | void>;

/** Each may be async. Returning nothing changes nothing; anything else replaces its last argument. */
export interface Hooks {
  beforeExec?(script: string): Reply<string>;
  afterExec?(script: string, result: ExecResult): Reply<ExecResult>;
  /** Sees each builtin and program with its expanded arguments, whoever starts it. */
  beforeCommand?(argv: string[]): Reply<string[]>;
  afterCommand?(argv: string[], status: number): Reply<number>;
  /** Called when a script's status is not zero. */
  onError?(result: ExecResult): unknown;
  onExit?(status: number): Reply<number>;
}

/** The hooks that Python calls, by its names for them. `observed` calls the others. */
export const innerHooks = (hooks: Hooks) => ({ before_command: hooks.beforeCommand, after_command: hooks.afterCommand });

export async function observed(hooks: Hooks, script: string, run: (script: string) => Promise<ExecResult>) {
  let result: ExecResult | undefined;
  try {
    script = (await hooks.beforeExec?.(script)) ?? script;
  } catch (error) {
    if (!(error instanceof Cancel)) throw error;
    result = refusal(error.message, error.status);
  }
  result ??= await run(script);
  result.exitCode = (await hooks.onExit?.(result.exitCode)) ?? result.exitCode;
  if (result.exitCode) await hooks.onError?.(result);
  return (await hooks.afterExec?.(script, result)) ?? result;
}
