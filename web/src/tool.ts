/** A shell as a tool for language models. pybash/agents/tool.py writes its descriptions. */

import { Bash } from "./bash.js";

type JsonSchema = Record<string, unknown>;
type Input = { command: string };
type Output = { stdout: string; stderr: string; exitCode: number };

/** Pass it to the AI SDK's `tool()` as it is. */
export interface BashTool {
  name: string;
  description: string;
  systemPrompt: string;
  /** A Standard Schema, which also gives its JSON Schema. */
  inputSchema: ReturnType<typeof standardSchema>;
  jsonSchemas: { input: JsonSchema; output: JsonSchema };
  execute(input: Input, options?: { abortSignal?: AbortSignal }): Promise<Output>;
  openai(): object;
  anthropic(): object;
}

interface Description {
  description: string;
  systemPrompt: string;
  inputSchema: JsonSchema;
  outputSchema: JsonSchema;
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

function shorten(text: string, most: number): string {
  if (text.length <= most) return text;
  const half = most >> 1;
  const start = text.slice(0, half).replace(/\p{Surrogate}$/u, "");
  const end = text.slice(text.length - half).replace(/^\p{Surrogate}/u, "");
  return `${start}\n[... ${text.length - start.length - end.length} characters left out ...]\n${end}`;
}

export async function createBashTool(
  bash = new Bash({ session: true }),
  { name = "bash", maxOutput = 30_000 } = {},
): Promise<BashTool> {
  const { description, systemPrompt, inputSchema, outputSchema } = await bash.describeTool<Description>(name, maxOutput);
  return {
    name,
    description,
    systemPrompt,
    inputSchema: standardSchema(inputSchema),
    jsonSchemas: { input: inputSchema, output: outputSchema },
    async execute({ command }, { abortSignal } = {}) {
      const { stdout, stderr, exitCode } = await bash.exec(command, { signal: abortSignal });
      return { stdout: shorten(stdout, maxOutput), stderr: shorten(stderr, maxOutput), exitCode };
    },
    openai: () => ({ type: "function", function: { name, description, parameters: inputSchema, strict: true } }),
    anthropic: () => ({ name, description, input_schema: inputSchema }),
  };
}
