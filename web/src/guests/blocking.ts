/**
 * Lets WebAssembly wait for the shell's reply. Where memory can be shared, the thread sleeps until the reply is in a
 * mailbox. A page on a plain static host cannot share memory, and there JSPI suspends the WebAssembly stack instead.
 */

const HEADER = 4; // the length of the message, or zero
const LARGEST = 1 << 30;
const jspi = WebAssembly as any;

export const canShare = typeof SharedArrayBuffer === "function" && "grow" in SharedArrayBuffer.prototype;
export const canBlock = canShare || "Suspending" in WebAssembly;

export function newMailbox(): SharedArrayBuffer {
  return new SharedArrayBuffer(1 << 16, { maxByteLength: LARGEST });
}

export function put(mailbox: SharedArrayBuffer, message: Uint8Array): void {
  if (mailbox.byteLength < HEADER + message.length) mailbox.grow(HEADER + message.length);
  new Uint8Array(mailbox, HEADER, message.length).set(message);
  const length = new Int32Array(mailbox, 0, 1);
  Atomics.store(length, 0, message.length);
  Atomics.notify(length, 0);
}

export function take(mailbox: SharedArrayBuffer): Uint8Array {
  const length = new Int32Array(mailbox, 0, 1);
  while (!Atomics.load(length, 0)) Atomics.wait(length, 0, 0);
  return new Uint8Array(mailbox, HEADER, Atomics.exchange(length, 0, 0)).slice();
}

/** A promise only under JSPI. */
export type Soon<Value> = Value | Promise<Value>;

export function after<Value, Result>(value: Soon<Value>, use: (value: Value) => Result): Soon<Result> {
  return value instanceof Promise ? value.then(use) : use(value);
}

/** An import that may wait. It has to be called under a `waitingExport`, with no JavaScript in between. */
export function waitingImport(target: (...args: any[]) => Soon<number>): WebAssembly.ImportValue {
  return canShare ? target : new jspi.Suspending(target);
}

export function waitingExport(target: (...args: number[]) => number): (...args: number[]) => Soon<number> {
  return canShare ? target : jspi.promising(target);
}
