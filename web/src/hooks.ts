/** Functions of the page that watch, rewrite or cancel what a shell does. */

import { type Changes, type HttpRequest, type HttpResponse, requestFields, responseFields } from "./requests.js";
import { type ExecResult, refusal } from "./result.js";

/** Throw it in a `before` hook to refuse the script, command or request, with this message and status. */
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
  /** Sees each request, redirects included, before the allowlist judges it and credentials are added. */
  beforeRequest?(request: HttpRequest): Reply<Changes<HttpRequest>>;
  afterRequest?(request: HttpRequest, response: HttpResponse): Reply<Changes<HttpResponse>>;
  /** Called when a script's status is not zero. */
  onError?(result: ExecResult): unknown;
  onExit?(status: number): Reply<number>;
}

/** The hooks that Python calls, by its names for them. `observed` calls the others. */
export function innerHooks(hooks: Hooks) {
  const before = async (request: HttpRequest) => requestFields(await hooks.beforeRequest!(request));
  const after = async (request: HttpRequest, response: HttpResponse) => responseFields(await hooks.afterRequest!(request, response));
  return {
    before_command: hooks.beforeCommand?.bind(hooks),
    after_command: hooks.afterCommand?.bind(hooks),
    before_request: hooks.beforeRequest && before,
    after_request: hooks.afterRequest && after,
  };
}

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
