/** Parsing and formatting. Both reject with an error named "ParseError", which has `line` and `incomplete`. */

import { Runtime } from "./runtime.js";

/** `type` names a class in pybash/syntax/nodes.py, and the other fields are that class's. */
export interface SyntaxNode {
  type: string;
  [field: string]: any;
}

export function parse(script: string): Promise<SyntaxNode[]> {
  return Runtime.shared.call(0, "parse", script);
}

/** Lays a script out afresh, keeping its comments. */
export function format(script: string): Promise<string> {
  return Runtime.shared.call(0, "format", script);
}

/** Every node, parents first. */
export function* walk(tree: unknown): Generator<SyntaxNode> {
  if (typeof tree !== "object" || tree === null) return;
  if (!Array.isArray(tree)) yield tree as SyntaxNode;
  for (const child of Object.values(tree)) yield* walk(child);
}
