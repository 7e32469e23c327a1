/** A sandboxed bash for browsers and Node. */

export { Bash, type Snapshot } from "./bash.js";
export { defineCommand } from "./commands.js";
export type { Command, CommandContext, CommandOptions, CommandResult, CustomCommand, LazyCommand } from "./commands.js";
export { defineTool, describeTool } from "./declarations.js";
export type { Parameter, Tool, ToolDescription } from "./declarations.js";
export { decodeBytesToUtf8, encodeUtf8ToBytes, latin1FromBytes } from "./encoding.js";
export type { ByteString, Encoding, FileContent } from "./encoding.js";
export type { DirentEntry, FileSystem, FsStat, InitialFile } from "./files.js";
export { InMemoryFs, MountableFs, OverlayFs, ReadWriteFs } from "./filesystems.js";
export type { Change, MountableFsOptions, MountConfig, OverlayFsOptions, ReadWriteFsOptions, Volume } from "./filesystems.js";
export type { JavaScriptConfig } from "./guests/options.js";
export { Cancel, type Hooks } from "./hooks.js";
export type { ExecutionLimits } from "./limits.js";
export type { AllowedUrl, HttpMethod, NetworkConfig } from "./network.js";
export type { BashOptions, ExecOptions, FlagRules, Policy } from "./options.js";
export type { HttpRequest, HttpResponse, SecureFetch } from "./requests.js";
export type { ExecResult } from "./result.js";
export { Sandbox, SandboxCommand } from "./sandbox.js";
export type { CommandFinished, OutputMessage, RunCommandParams, SandboxOptions } from "./sandbox.js";
export type { Storage, StorageEntry } from "./storage.js";
export { forget } from "./store.js";
export { format, isIncomplete, parse, serialize, type SyntaxNode, walk } from "./syntax.js";
export { type BashTool, createBashTool } from "./tool.js";
export { BashTransformPipeline, CommandCollectorPlugin, TeePlugin } from "./transforms.js";
export type { TransformContext, TransformPlugin, TransformResult } from "./transforms.js";
export type { Progress } from "./wire.js";
