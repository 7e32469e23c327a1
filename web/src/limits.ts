/** `executionLimits`, and the fields of Python's `Limits` that they set. */

const FIELDS = {
  maxExecutionTimeMs: "timeout",
  maxCommandCount: "commands",
  maxLoopIterations: "loop_iterations",
  maxAwkIterations: "steps",
  maxSedIterations: "steps",
  maxJqIterations: "steps",
  maxCallDepth: "call_depth",
  maxOutputSize: "output",
  maxFileSystemBytes: "filesystem",
  maxFiles: "files",
  maxBraceExpansionResults: "words",
  maxSourceBytes: "script_size",
  maxNesting: "nesting",
  maxLiveBytes: "memory",
  maxProcesses: "processes",
  maxFileDescriptors: "descriptors",
  maxResponseSize: "response_size",
  maxRedirects: "redirects",
};

export type ExecutionLimits = { [Name in keyof typeof FIELDS]?: number };

/** Of several that share a field, the lowest holds. */
export function limitSettings(limits: ExecutionLimits): Record<string, number> {
  const fields: Record<string, number> = {};
  for (const [name, value] of Object.entries(limits)) {
    if (value === undefined) continue;
    if (!Object.hasOwn(FIELDS, name)) throw new TypeError(`pybash has no limit ${name}, only ${Object.keys(FIELDS).join(", ")}`);
    if (typeof value !== "number" || !(value >= 0)) throw new TypeError(`${name} must be a number, and not negative`);
    const field = FIELDS[name as keyof typeof FIELDS];
    const amount = field === "timeout" ? value / 1000 : Math.floor(value);
    fields[field] = Math.min(amount, fields[field] ?? Number.MAX_SAFE_INTEGER);
  }
  return fields;
}
