/** Commands with typed flags and subcommands. Python parses their arguments, as it does its own commands'. */

import { type CommandContext, type CommandOptions, type CommandResult, commandSettings, type CustomCommand } from "./commands.js";
import { PACKAGE, Runtime } from "./runtime.js";

interface Types {
  string: string;
  integer: number;
  number: number;
  boolean: boolean;
}

export interface Parameter {
  /** By default "string". */
  type?: keyof Types;
  choices?: readonly (string | number)[];
  /** It can be given many times, and its value is an array. */
  multiple?: boolean;
  required?: boolean;
  default?: unknown;
  /** A flag's one-letter form, such as "-r". */
  short?: string;
  help?: string;
}

type Parameters = Record<string, Parameter>;
type One<P> = P extends { choices: readonly (infer Choice)[] } ? Choice : P extends { type: infer T extends keyof Types } ? Types[T] : string;
type Certain = { required: true } | { default: unknown } | { type: "boolean" };
type Values<All> = { [Name in keyof All]: All[Name] extends { multiple: true } ? One<All[Name]>[] : One<All[Name]> | (All[Name] extends Certain ? never : undefined) };

export interface TypedCommand<Flags = Parameters, Operands = Parameters> extends CommandOptions {
  /** `dryRun` is `--dry-run`. A boolean that is true by default is `--no-dry-run`. */
  flags?: Flags;
  /** In their order on the command line. */
  operands?: Operands;
  execute(values: Values<Flags & Operands>, ctx: CommandContext): CommandResult | void | Promise<CommandResult | void>;
}

export interface Group extends Omit<CommandOptions, "streaming"> {
  commands: CustomCommand[];
}

export type Tool = { name: string } & (Group | (TypedCommand<any, any> & { flags: Parameters }));

/** A group of subcommands, or a command whose `execute` gets its flags and operands by name. */
export function defineTool(name: string, group: Group): Tool;
export function defineTool<const Flags extends Parameters = {}, const Operands extends Parameters = {}>(
  name: string,
  command: TypedCommand<Flags, Operands>,
): Tool;
export function defineTool(name: string, definition: Group | TypedCommand<any, any>): Tool {
  return "commands" in definition ? { ...definition, name } : { ...definition, name, flags: definition.flags ?? {} };
}

export interface ToolDescription {
  name: string;
  summary: string;
  /** Of a group. */
  commands?: Omit<ToolDescription, "markdown">[];
  usage?: string;
  /** A JSON Schema of the flags. */
  schema?: Record<string, unknown>;
  /** For a system prompt. */
  markdown: string;
}

export async function describeTool(tool: CustomCommand): Promise<ToolDescription> {
  return Runtime.shared.call(PACKAGE, "describe_command", commandSettings(Runtime.shared, tool));
}
