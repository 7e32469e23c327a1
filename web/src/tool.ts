/** A shell as a tool for language models. pybash/agents/tool.py writes its descriptions and cuts its output. */

import { Bash } from "./bash.js";
import { PACKAGE, Runtime } from "./runtime.js";

type JsonSchema = Record<string, unknown>;
type Input = { command: string };
type Output = { stdout: string; stderr: string; exitCode: number };

/** Pass it to the AI SDK's `tool()` as it is. */
export interface BashTool {
  name: string;
  description: string;
  systemPrompt: string;
  /** The system prompt, and the usage of the custom commands, as Markdown. */
  help: string;
  /** A Standard Schema, which also gives its JSON Schema. */
  inputSchema: ReturnType<typeof standardSchema>;
  jsonSchemas: { input: JsonSchema; output: JsonSchema };
  execute(input: Input, options?: { abortSignal?: AbortSignal }): Promise<Output>;
  openai(): object;
  openaiResponses(): object;
  anthropic(): object;
}

interface Description extends Pick<BashTool, "description" | "systemPrompt" | "help" | "jsonSchemas"> {
  shapes: Record<"openai" | "openaiResponses" | "anthropic", object>;
}

function standardSchema(schema: JsonSchema) {
  const validate = (value: unknown) =>
    typeof (value as Input | null)?.command === "string"
      ? { value: value as Input }
      : { issues: [{ message: "command must be a string" }] };
  const json = () => structuredClone(schema);
  const types = undefined as { input: Input; output: Input } | undefined;
  return { "~standard": { version: 1 as const, vendor: "pybash", validate, types, jsonSchema: { input: json, output: json } } };
}

export async function createBashTool(
  bash = new Bash({ session: true }),
  { name = "bash", maxOutput = 30_000 } = {},
): Promise<BashTool> {
  const { shapes, ...texts } = await bash.describeTool<Description>(name, maxOutput);
  const cut = (text: string) => (text.length > maxOutput ? Runtime.shared.call<string>(PACKAGE, "shorten", text, maxOutput) : text);
  return {
    name,
    ...texts,
    inputSchema: standardSchema(texts.jsonSchemas.input),
    async execute({ command }, { abortSignal } = {}) {
      const { stdout, stderr, exitCode } = await bash.exec(command, { signal: abortSignal });
      return { stdout: await cut(stdout), stderr: await cut(stderr), exitCode };
    },
    openai: () => shapes.openai,
    openaiResponses: () => shapes.openaiResponses,
    anthropic: () => shapes.anthropic,
  };
}
