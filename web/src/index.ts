/** A sandboxed bash for browsers and Node. */

export { Bash, type Snapshot } from "./bash.js";
export { defineCommand } from "./commands.js";
export type { Command, CommandContext, CommandOptions, CommandResult, CustomCommand, LazyCommand } from "./commands.js";
export { decodeBytesToUtf8, encodeUtf8ToBytes, latin1FromBytes } from "./encoding.js";
export type { ByteString, Encoding, FileContent } from "./encoding.js";
export type { DirentEntry, FileSystem, FsStat } from "./files.js";
export type { JavaScriptConfig } from "./guests/options.js";
export { Cancel, type Hooks } from "./hooks.js";
export type { ExecutionLimits } from "./limits.js";
export type { AllowedUrl, HttpMethod, NetworkConfig } from "./network.js";
export type { BashOptions, ExecOptions, FlagRules, InitialFile, Policy } from "./options.js";
export type { ExecResult } from "./result.js";
export { Sandbox, SandboxCommand } from "./sandbox.js";
export type { CommandFinished, OutputMessage, RunCommandParams, SandboxOptions } from "./sandbox.js";
export { forget } from "./store.js";
export { format, parse, type SyntaxNode, walk } from "./syntax.js";
export { type BashTool, createBashTool } from "./tool.js";
export type { Progress } from "./wire.js";
