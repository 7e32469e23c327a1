// A coding agent's bash, read, write and edit tools for the AI SDK, all on one sandbox:
//   generateText({ model, prompt, ...(await codingAgent(new Bash({ session: true }))) })
import { jsonSchema, tool } from "ai";
import { createBashTool } from "pybash-sandbox";

function strings(...names) {
  const properties = Object.fromEntries(names.map((name) => [name, { type: "string" }]));
  return jsonSchema({ type: "object", properties, required: names, additionalProperties: false });
}

export async function codingAgent(bash) {
  const shell = await createBashTool(bash);
  const tools = {
    bash: tool(shell),
    read: tool({
      description: "Read a text file, given its absolute path.",
      inputSchema: strings("path"),
      execute: ({ path }) => bash.readFile(path),
    }),
    write: tool({
      description: "Create or replace a text file, given its absolute path.",
      inputSchema: strings("path", "content"),
      execute: ({ path, content }) => bash.writeFile(path, content).then(() => "written"),
    }),
    edit: tool({
      description: "Replace the one place in a file that has the old text.",
      inputSchema: strings("path", "oldText", "newText"),
      async execute({ path, oldText, newText }) {
        const pieces = (await bash.readFile(path)).split(oldText);
        if (pieces.length !== 2) throw new Error(`the old text is there ${pieces.length - 1} times, not once`);
        await bash.writeFile(path, pieces.join(newText));
        return "edited";
      },
    }),
  };
  return { tools, system: shell.systemPrompt };
}
