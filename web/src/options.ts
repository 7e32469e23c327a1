/** The options of `Bash`. To add one, give it a type here and an entry in `settings`. */

import { commandSettings, type CustomCommand } from "./commands.js";
import { type FileContent, toBytes } from "./encoding.js";
import { fileSettings, type InitialFile } from "./files.js";
import { referenceTo, type Volume } from "./filesystems.js";
import { type JavaScriptConfig, javascriptSettings } from "./guests/options.js";
import { type Hooks, innerHooks } from "./hooks.js";
import { type ExecutionLimits, limitSettings } from "./limits.js";
import { type NetworkConfig, networkSettings } from "./network.js";
import type { SecureFetch } from "./requests.js";
import type { Listener } from "./result.js";
import type { Runtime } from "./runtime.js";
import { pluginSettings, type TransformPlugin } from "./transforms.js";
import { refuseOthers } from "./unknown.js";
import type { Progress } from "./wire.js";

export interface FlagRules {
  allow?: string[];
  deny?: string[];
  allowCombinations?: string[][];
  denyCombinations?: string[][];
  /** For a flag, a regex in Python's syntax that its whole value has to match. */
  values?: Record<string, string>;
}

export interface Policy {
  mode?: "denylist" | "allowlist";
  commands?: { allow?: string[]; deny?: string[] };
  flags?: Record<string, FlagRules>;
}

export interface BashOptions extends Pick<ExecutionLimits, "maxCallDepth" | "maxCommandCount" | "maxLoopIterations"> {
  files?: Record<string, InitialFile>;
  fs?: Volume;
  env?: Record<string, string>;
  cwd?: string;
  executionLimits?: ExecutionLimits;
  /** Turns on `curl`, `wget` and `http`. */
  network?: NetworkConfig;
  /** Sends each request in place of the built-in transport. Without `network`, it is given any public URL. */
  fetch?: SecureFetch;
  customCommands?: CustomCommand[];
  /** Custom commands see it as `ctx.context`. `bash.context` changes it. */
  context?: unknown;
  /** The only programs that scripts may run, beside custom commands. A short form of `policy`. */
  commands?: string[];
  policy?: Policy;
  hooks?: Hooks;
  /** They rewrite each script's syntax tree, and fill `result.metadata`. */
  transforms?: TransformPlugin[];
  /** Variables, functions and the directory last from one call to the next. */
  session?: boolean;
  /** Turn on `git`. */
  git?: boolean;
  /** Turn on `python3`. */
  python?: boolean;
  /** Turn on `node` and `js-exec`. */
  javascript?: boolean | JavaScriptConfig;
  /** The name under which IndexedDB keeps the files and the session across reloads. */
  persist?: string;
  onProgress?(progress: Progress): void;
  /** Changes nothing: scripts never run in the page's realm. */
  defenseInDepth?: unknown;
}

export interface ExecOptions {
  env?: Record<string, string>;
  replaceEnv?: boolean;
  cwd?: string;
  stdin?: FileContent;
  /** Says that `stdin` is a `ByteString`. */
  stdinKind?: "text" | "bytes";
  /** Appended, unparsed, to the script's first command. */
  args?: string[];
  /** Ends the script with status 130. */
  signal?: AbortSignal;
  timeoutMs?: number;
  /** Called with text as it is written. The result holds it too. */
  onStdout?: Listener;
  onStderr?: Listener;
  /** Commands take their output for a terminal, and so use columns and colour. */
  terminal?: boolean;
  /** In a session: see its state, but leave no trace in it. */
  aside?: boolean;
  /** Changes nothing: a script is always taken as written. */
  rawScript?: boolean;
}

function checkedEnv(env?: Record<string, string>): Record<string, string> | undefined {
  return env && Object.fromEntries(Object.entries(env).flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]])));
}

/** The keywords of Python's `Bash`, as pybash/browser/settings.py takes them. */
export function settings(runtime: Runtime, options: BashOptions) {
  const { files = {}, env, cwd, session, customCommands = [], commands, policy, hooks, transforms, ...rest } = options;
  const { executionLimits, maxCallDepth, maxCommandCount, maxLoopIterations, ...remaining } = rest;
  const { persist, onProgress, defenseInDepth, fs, context, network, fetch, git, python, javascript, ...others } = remaining;
  refuseOthers(others);
  if (commands && policy) throw new TypeError("give either `commands` or `policy`");
  const { maxRedirects, maxResponseSize } = network ?? {};
  const customNames = customCommands.flatMap(({ name, aliases = [] }) => [name, ...aliases]);
  return {
    files: fileSettings(files),
    fs: fs && referenceTo(fs, runtime),
    env: checkedEnv(env),
    cwd,
    session,
    git,
    python,
    javascript: javascript ? javascriptSettings(javascript) : undefined,
    limits: limitSettings({ maxCallDepth, maxCommandCount, maxLoopIterations, maxRedirects, maxResponseSize, ...executionLimits }),
    network: network || fetch ? networkSettings(network, fetch) : undefined,
    commands: customCommands.length ? customCommands.map((command) => commandSettings(runtime, command)) : undefined,
    policy: commands ? { mode: "allowlist", commands: { allow: [...commands, ...customNames] } } : policy,
    hooks: hooks || transforms ? { ...innerHooks(hooks ?? {}), transforms: (transforms ?? []).map(pluginSettings) } : undefined,
  };
}

/** The keywords of Python's `exec`. */
export function execSettings(options: ExecOptions) {
  const { env, replaceEnv, cwd, stdin, stdinKind, args, timeoutMs, ...rest } = options;
  const { signal, onStdout, onStderr, terminal, aside, rawScript, ...others } = rest;
  refuseOthers(others);
  return {
    env: checkedEnv(env),
    replace_env: replaceEnv,
    cwd,
    stdin: stdin && toBytes(stdin, stdinKind === "bytes" ? "latin1" : "utf8"),
    args: args?.map(String),
    terminal,
    aside,
    timeout: limitSettings({ maxExecutionTimeMs: timeoutMs }).timeout,
  };
}
