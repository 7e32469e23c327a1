export const onNode = typeof process === "object" && Boolean(process.versions?.node);

/** Imports one of Node's modules in a way that bundlers for the browser leave alone. */
export function nodeModule<Module>(name: string): Promise<Module> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ `node:${name}`);
}
