/**
 * CPython, from Pyodide's binary but without Pyodide's JavaScript, running pybash/guests/python. WebAssembly reaches
 * only what it imports, and system.ts gives it nothing that leads to the page, its storage, the network or Node.
 */

import { inflate, type ReadAsset } from "../worker/source.js";
import { canShare, waitingExport } from "./blocking.js";
import type { Call, Instantiate } from "./protocol.js";
import { System } from "./system.js";

/** CPython's own small module for calling C functions, as hexadecimal. wasm_build/guests.py takes it from Pyodide. */
declare const TRAMPOLINE: string;

const PAGE = 1 << 16;

/** Without it CPython calls through JavaScript, which is slower and which JSPI cannot suspend. It needs WasmGC. */
function compileTrampoline(): WebAssembly.Module | undefined {
  const binary = Uint8Array.from(TRAMPOLINE.match(/../g)!, (pair) => parseInt(pair, 16));
  return canShare && !WebAssembly.validate(binary) ? undefined : new WebAssembly.Module(binary);
}

export async function loadPython(read: ReadAsset, call: Call): Promise<Instantiate> {
  const [binary, trampoline] = [await WebAssembly.compile(read("wasm")), compileTrampoline()];
  const library = new Uint8Array(await inflate(read("guest-python")).arrayBuffer());
  const wanted = WebAssembly.Module.imports(binary);

  async function newSystem(cap: number): Promise<System> {
    const system = new System(library, call, cap);
    const c = (system.c = (await WebAssembly.instantiate(binary, system.imports(wanted))).exports as any);
    c.emscripten_stack_init();
    if (trampoline) {
      const table: WebAssembly.Table = c.__indirect_function_table;
      const slot = table.grow(1);
      table.set(slot, new WebAssembly.Instance(trampoline, { env: c }).exports.trampoline_call);
      const offset = system.view.getUint32(c._PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET.value, true);
      system.view.setUint32(c._PyRuntime.value + offset, slot, true);
    }
    return system;
  }

  async function execute(system: System, code: string): Promise<void> {
    const failed = await waitingExport(system.c.PyRun_SimpleString)(system.newString(code));
    if (failed) throw new Error(system.complaints);
  }

  /** Starting Python takes far longer than copying the memory of one that has started. */
  async function startedMemory(): Promise<(readonly [number, Uint8Array])[]> {
    const system = await newSystem(Infinity);
    const { c } = system;
    c.__wasm_call_ctors();
    await waitingExport(c.Py_InitializeEx)(0);
    await execute(system, "import _pybash.start");
    const top = system.view.getUint32(c.emscripten_get_sbrk_ptr(), true);
    const aroundStack = [[0, c.__stack_low.value], [c.__stack_high.value, top]];
    return aroundStack.map(([start, end]) => [start, system.bytes.slice(start, end)] as const);
  }

  const parts = await startedMemory();
  return async (cap) => {
    const system = await newSystem(cap);
    for (const [start, part] of parts) {
      system.c.memory.grow(Math.max(0, Math.ceil((start + part.length - system.bytes.length) / PAGE)));
      system.bytes.set(part, start);
    }
    return { memory: system.c.memory, run: () => execute(system, "_pybash.start.main()") };
  };
}
