/** Custom commands. They run in the page; pybash/browser/commands.py stands in for them in the shell. */

import type { Parameter, Tool } from "./declarations.js";
import { type ByteString, type FileContent, toBytes, toText } from "./encoding.js";
import { FileSystem } from "./files.js";
import { type Output, type Raw, withText } from "./result.js";
import type { Runtime } from "./runtime.js";
import { refuseOthers } from "./unknown.js";

export interface CommandContext {
  /** Relative paths start at `cwd`. */
  fs: FileSystem;
  cwd: string;
  env: Map<string, string>;
  /** The shell's `context` at the time of the call. */
  context: any;
  /** All the input; see `decodeBytesToUtf8`. Input that a command never looks at is left for the next one. */
  readonly stdin: ByteString;
  /** For a `streaming` command: the input's next block, or null at its end. */
  read(): Promise<Uint8Array | null>;
  /** These write at once, wait while a pipe is full, and reject when its reader has left. */
  write(data: FileContent): Promise<void>;
  writeError(data: FileContent): Promise<void>;
  /** Runs a script in a child shell, on the same budget. */
  exec(script: string, options?: { cwd?: string; env?: Record<string, string>; stdin?: FileContent }): Promise<Output>;
}

export interface CommandResult {
  stdout?: FileContent;
  stderr?: FileContent;
  exitCode?: number;
  /** Says that `stdout` is a `ByteString`. */
  stdoutKind?: "text" | "bytes";
}

export interface CommandOptions {
  aliases?: string[];
  /** What `--help` prints. */
  help?: string;
  /** Start without waiting for the end of the input. It then comes from `ctx.read`. */
  streaming?: boolean;
}

export interface Command extends CommandOptions {
  name: string;
  execute(args: string[], ctx: CommandContext): CommandResult | void | Promise<CommandResult | void>;
}

export interface LazyCommand extends CommandOptions {
  name: string;
  load(): Promise<Command>;
}

export type CustomCommand = Command | LazyCommand | Tool;

export function defineCommand(name: string, execute: Command["execute"], options: CommandOptions = {}): Command {
  return { ...options, name, execute };
}

function parameterSettings(parameters: Record<string, Parameter> = {}) {
  return Object.entries(parameters).map(([name, parameter]) => {
    const { type, choices, multiple, required, default: _, short, help, ...others } = parameter;
    refuseOthers(others);
    return { ...parameter, name };
  });
}

/** The arguments of Python's `page_command`. */
export function commandSettings(runtime: Runtime, command: CustomCommand): object {
  const { name, aliases = [], help = "" } = command;
  if ("commands" in command) return { name, aliases, help, commands: command.commands.map((child) => commandSettings(runtime, child)) };
  if (!("execute" in command || "load" in command)) throw new TypeError(`the command ${name} has no execute function`);
  const { streaming = false } = command;
  const typed = "flags" in command && { flags: parameterSettings(command.flags), operands: parameterSettings(command.operands) };
  let loaded = "execute" in command ? command : undefined;

  async function execute(shell: number, call: number, args: any, cwd: string, env: object, input: Uint8Array) {
    const ask = <Value>(...request: unknown[]) => runtime.call<Value>(shell, "command", call, ...request);
    const operate = <Value>(...request: unknown[]) => ask<Value>("file", ...request);
    let stdin: ByteString | undefined;
    const ctx: CommandContext = {
      fs: new FileSystem(operate, operate, cwd),
      cwd,
      env: new Map(Object.entries(env)),
      context: runtime.contexts.get(shell),
      get stdin() {
        if (streaming) throw new Error("a streaming command gets its input from ctx.read()");
        return (stdin ??= toText(input, "latin1"));
      },
      async read() {
        if (!streaming) throw new Error("ctx.read() needs the option `streaming`");
        const block = await ask<Uint8Array>("read");
        return block.length ? block : null;
      },
      write: (data) => ask("write", 1, toBytes(data)),
      writeError: (data) => ask("write", 2, toBytes(data)),
      exec: async (script, { cwd, env, stdin = "" } = {}) =>
        withText<Output>(await ask<Raw<Output>>("exec", script, { cwd, env, stdin: toBytes(stdin) })),
    };
    loaded ??= await (command as LazyCommand).load();
    const result = (await loaded.execute(args, ctx)) ?? {};
    if (typeof result !== "object") throw new TypeError("a command must return { stdout, stderr, exitCode }");
    const { stdout = "", stderr = "", exitCode = 0, stdoutKind } = result;
    const encoding = stdoutKind === "bytes" ? "latin1" : "utf8";
    return { stdout: toBytes(stdout, encoding), stderr: toBytes(stderr), exitCode, readInput: stdin !== undefined };
  }

  return { name, aliases, help, streaming, execute, ...typed };
}
