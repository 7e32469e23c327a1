/** wasm_build writes this module. It spells each URL out, so that a user's bundler finds and copies the files. */
declare module "pybash-assets" {
  export const assets: import("./wire.js").Assets;
}

declare module "pyodide/pyodide.asm.mjs" {
  const createPyodideModule: NonNullable<Parameters<typeof import("pyodide").loadPyodide>[0]>["createPyodideModule"];
  export default createPyodideModule;
}
