/** Plugins that rewrite a script's syntax tree. pybash/transform.py runs them. */

import { PACKAGE, Runtime } from "./runtime.js";
import type { SyntaxNode } from "./syntax.js";
import { refuseOthers } from "./unknown.js";

export interface TransformContext {
  ast: SyntaxNode[];
  metadata: Record<string, unknown>;
}

export interface TransformResult extends TransformContext {
  script: string;
}

/** It may be async, and may change its context in place. Of a word, the `text` counts, and not the `parts`. */
export interface CustomPlugin {
  name?: string;
  transform(context: TransformContext): Partial<TransformContext> | void | Promise<Partial<TransformContext> | void>;
}

/** Puts the sorted names that the script spells out as commands in `metadata.commands`. */
export class CommandCollectorPlugin {
  readonly name = "command-collector";
}

/** Copies each command's output to a file. `metadata.teeFiles` lists each `commandName` with its `stdoutFile`. */
export class TeePlugin {
  readonly name = "tee";
  readonly outputDir: string;

  constructor({ outputDir, ...others }: { outputDir: string }) {
    refuseOthers(others);
    if (typeof outputDir !== "string") throw new TypeError("TeePlugin needs an `outputDir`");
    this.outputDir = outputDir;
  }
}

export type TransformPlugin = CustomPlugin | CommandCollectorPlugin | TeePlugin;

/** The argument of Python's `plugin`. */
export function pluginSettings(plugin: TransformPlugin) {
  if (plugin instanceof CommandCollectorPlugin || plugin instanceof TeePlugin) return plugin;
  if (typeof plugin?.transform !== "function") throw new TypeError("a plugin must have a `transform` method");
  return async (ast: SyntaxNode[], metadata: object) => {
    const context = { ast, metadata: { ...metadata } };
    const changed = await plugin.transform(context);
    if (Array.isArray(changed)) throw new TypeError("a plugin returns { ast, metadata }, not a bare tree");
    return [changed?.ast ?? context.ast, { ...context.metadata, ...changed?.metadata }];
  };
}

/** Transforms scripts without a shell. */
export class BashTransformPipeline {
  readonly #plugins: TransformPlugin[] = [];

  use(plugin: TransformPlugin): this {
    this.#plugins.push(plugin);
    return this;
  }

  async transform(script: string): Promise<TransformResult> {
    return Runtime.shared.call(PACKAGE, "transform", script, this.#plugins.map(pluginSettings));
  }
}
