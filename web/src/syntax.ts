/** Parsing and formatting. A bad script gives an error named "ParseError", which has `line` and `incomplete`. */

import { PACKAGE, Runtime } from "./runtime.js";

/** `type` names a class in pybash/syntax/nodes.py, and the other fields are that class's. */
export interface SyntaxNode {
  type: string;
  [field: string]: any;
}

export function parse(script: string): Promise<SyntaxNode[]> {
  return Runtime.shared.call(PACKAGE, "parse", script);
}

/** Lays a script out afresh, keeping its comments. */
export function format(script: string): Promise<string> {
  return Runtime.shared.call(PACKAGE, "format", script);
}

/** The script for a tree. Comments are in no tree. */
export function serialize(tree: SyntaxNode[]): Promise<string> {
  return Runtime.shared.call(PACKAGE, "serialize", tree);
}

/** Whether bash, at a prompt, would ask for another line. */
export function isIncomplete(script: string): Promise<boolean> {
  return Runtime.shared.call(PACKAGE, "is_incomplete", script);
}

/** Every node, parents first. */
export function* walk(tree: unknown): Generator<SyntaxNode> {
  if (typeof tree !== "object" || tree === null) return;
  if (!Array.isArray(tree)) yield tree as SyntaxNode;
  for (const child of Object.values(tree)) yield* walk(child);
}
