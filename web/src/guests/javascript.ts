/**
 * QuickJS, from quickjs-emscripten, running pybash/guests/node. This calls its C interface, because the usual wrapper
 * puts JavaScript on the stack, which JSPI cannot suspend. An instance is used once, so little needs freeing.
 */

import createModule from "@jitl/quickjs-ng-wasmfile-release-sync/emscripten-module";
import { inflate, type ReadAsset } from "../worker/source.js";
import { after, type Soon, waitingExport, waitingImport } from "./blocking.js";
import type { Call, Instantiate } from "./protocol.js";

const PAGE = 1 << 16;
const [LEAST_PAGES, MOST_PAGES] = [256, 1 << 15]; // that the binary accepts
const RUNTIME_SIZE = 8 << 20; // its stack and static data
const STACK_SIZE = 256 << 10; // so that plain recursion gets a RangeError before the browser's own stack ends
const encoder = new TextEncoder();

/** Functions from a string to a string, which become the guest's globals. */
type Globals = Record<string, (argument: Uint8Array) => Soon<Uint8Array>>;

function instantiate(binary: WebAssembly.Module, memory: WebAssembly.Memory, callFunction: (...args: number[]) => Soon<number>) {
  return (createModule as (options: object) => Promise<any>)({
    wasmMemory: memory,
    printErr() {},
    instantiateWasm({ a: imports }: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) {
      const name = Object.keys(imports).find((minified) => String(imports[minified]).includes(".callFunction("))!;
      done(new WebAssembly.Instance(binary, { a: { ...imports, [name]: waitingImport(callFunction) } }));
    },
  });
}

async function run(binary: WebAssembly.Module, memory: WebAssembly.Memory, globals: Globals, start: Uint8Array): Promise<void> {
  globals = { ...globals, __peek: peek };
  const names = Object.keys(globals);
  const c = await instantiate(binary, memory, (_context, _this, _count, argv, id) => {
    const argument = c._QTS_GetString(context, c._QTS_ArgvGetJSValueConstPointer(argv, 0));
    const result = globals[names[id - 1]](read(argument));
    c._QTS_FreeCString(context, argument);
    return after(result, newString);
  });
  c.callbacks = { freeHostRef() {} };

  function allocated(pointer: number): number {
    if (!pointer) throw new Error("out of memory");
    return pointer;
  }
  function read(pointer: number): Uint8Array {
    return c.HEAPU8.subarray(allocated(pointer), c.HEAPU8.indexOf(0, pointer));
  }
  function write(text: Uint8Array): number {
    const pointer = allocated(c._malloc(text.length + 1));
    c.HEAPU8.set(text, pointer);
    c.HEAPU8[pointer + text.length] = 0;
    return pointer;
  }
  function newString(text: Uint8Array): number {
    const pointer = write(text);
    const value = allocated(c._QTS_NewString(context, pointer));
    c._free(pointer);
    return value;
  }
  /** A promise's state. Its result takes its place in the global `__peeked`. */
  function peek(): Uint8Array {
    const [scope, name] = [c._QTS_GetGlobalObject(context), newString(encoder.encode("__peeked"))];
    const promise = c._QTS_GetProp(context, scope, name);
    const [state, result] = [c._QTS_PromiseState(context, promise), c._QTS_PromiseResult(context, promise)];
    c._QTS_SetProp(context, scope, name, result);
    for (const value of [scope, name, promise, result]) c._QTS_FreeValuePointer(context, value);
    return encoder.encode(String(state));
  }
  async function evaluate(code: Uint8Array): Promise<void> {
    const pointer = write(code);
    const value = await evaluateCode(context, pointer, code.length, fileName, 0, 0);
    const error = c._QTS_ResolveException(context, value);
    if (error) throw new Error(new TextDecoder().decode(read(c._QTS_GetString(context, error))));
    c._QTS_FreeValuePointer(context, value);
    c._free(pointer);
  }

  const runtime = c._QTS_NewRuntime();
  const context = c._QTS_NewContext(runtime, 0);
  const [evaluateCode, runJobs] = [waitingExport(c._QTS_Eval), waitingExport(c._QTS_ExecutePendingJob)];
  const [fileName, jobContext] = [write(encoder.encode("<eval>")), c._malloc(4)];
  c._QTS_RuntimeSetMaxStackSize(runtime, STACK_SIZE);
  for (const [index, name] of names.entries()) {
    const target = c._QTS_NewFunction(context, write(encoder.encode(name)), 1, 0, index + 1);
    c._QTS_SetProp(context, c._QTS_GetGlobalObject(context), newString(encoder.encode(name)), target);
  }
  await evaluate(start);
  const turn = encoder.encode("__turn()");
  for (;;) {
    if (c._QTS_IsJobPending(runtime)) c._QTS_FreeValuePointer(context, await runJobs(runtime, -1, jobContext));
    else await evaluate(turn);
  }
}

export async function loadJavaScript(read: ReadAsset, call: Call): Promise<Instantiate> {
  Date.prototype.getTimezoneOffset = () => 0; // where QuickJS would learn the host's time zone
  const binary = await WebAssembly.compile(read("guest-quickjs"));
  const sources: Record<string, string> = await inflate(read("guest-node")).json();
  const source = (name: string) => encoder.encode(Object.hasOwn(sources, name) ? sources[name] : "");
  const globals: Globals = { __call: call, __source: (name) => source(new TextDecoder().decode(name)) };
  return async (cap) => {
    const maximum = Math.min(Math.max(LEAST_PAGES, Math.ceil((cap + RUNTIME_SIZE) / PAGE)), MOST_PAGES);
    const memory = new WebAssembly.Memory({ initial: LEAST_PAGES, maximum }); // QuickJS's own limit leaks
    return { memory, run: () => run(binary, memory, globals, source("_start")) };
  };
}
