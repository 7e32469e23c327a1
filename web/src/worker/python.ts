/** Starts Pyodide on our own pruned and compiled standard library. */

import { loadPyodide, type Lockfile } from "pyodide";
import { info } from "pyodide/pyodide-lock.json";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { canBlock } from "../guests/blocking.js";
import { guestWorkers } from "../guests/pool.js";
import type { Assets, FromWorker } from "../wire.js";
import { assetReader, inflate, openSource } from "./source.js";

const BOOT_URL = "pybash://boot/archive";

export type Deliver = (json: string, blobs?: Uint8Array[]) => void;

/** Pyodide would only log the reason, and then wait for ever. */
function checkWebAssembly(): void {
  try {
    new WebAssembly.Module(Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0));
  } catch (error) {
    throw new Error(`WebAssembly is not allowed here; a content security policy needs 'wasm-unsafe-eval' (${error})`);
  }
}

export async function startPython(
  assets: Assets,
  post: (message: FromWorker) => void,
  fail: (error: unknown) => void,
): Promise<Deliver> {
  checkWebAssembly();
  const source = await openSource(assets, (progress) => post({ progress }), fail);
  const { indexURL, wasm } = source;
  const boot = source.boot.then(async (body) => new Response(await inflate(body).arrayBuffer()));
  const orReport = (response: Promise<Response>) => new Promise<Response>((resolve) => response.then(resolve, fail));
  const responses = { boot: orReport(boot), wasm: wasm && orReport(wasm) };

  // Pyodide reads URLs only, and a content security policy may forbid blob URLs. So we answer its two requests.
  const realFetch = fetch;
  globalThis.fetch = (url) => (String(url) === BOOT_URL ? responses.boot : responses.wasm!);
  const pyodide = await loadPyodide({
    indexURL,
    packageBaseUrl: indexURL,
    stdLibURL: BOOT_URL,
    lockFileContents: { info, packages: {} } as Lockfile,
    createPyodideModule,
  });
  globalThis.fetch = realFetch;

  // After a fatal error Pyodide settles nothing, and this is its only way of saying so.
  (pyodide as any)._api.on_fatal = fail;
  const bridge = pyodide.pyimport("pybash.browser.bridge");
  pyodide.pyimport("pybash.browser.packs").install(await assetReader(assets));
  if (canBlock) pyodide.registerJsModule("_pybash_guests", await guestWorkers(assets));
  return bridge.connect((json: string, blobs?: Uint8Array[]) => post(blobs ? { json, blobs } : json));
}
