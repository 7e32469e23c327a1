// The event loop. The host runs pending promise jobs, then calls `turn`, until the program exits.
const { call } = require("_bridge");

const NativePromise = Promise;
const nativeThen = Promise.prototype.then;
const waiting = new Set();
const ticks = [];
const rejected = new Map();
const handled = new WeakSet();
let isWatching = false;
let printing = 0;
let wasIdle = false;
let lastId = 0;

class Timeout {
  constructor(action, delay, repeats) {
    Object.assign(this, { action, delay, repeats, id: ++lastId, keepsAlive: true }).refresh();
  }
  refresh() {
    this.due = Date.now() + this.delay;
    waiting.delete(this);
    waiting.add(this);
    return this;
  }
  ref = () => Object.assign(this, { keepsAlive: true });
  unref = () => Object.assign(this, { keepsAlive: false });
  [Symbol.toPrimitive] = () => this.id;
}

const timer = (repeats) => (action, delay, ...args) => new Timeout(() => action(...args), delay >= 1 ? +delay : 1, repeats);
const clear = (given) => void waiting.delete(given instanceof Timeout ? given : [...waiting].find(({ id }) => id == given));

function fail(error) {
  if (process.listenerCount("uncaughtException")) return process.emit("uncaughtException", error);
  const isFull = error === null || (error instanceof InternalError && error.message === "out of memory");
  if (isFull) call("exhausted");
  console.error(error instanceof Error ? "%O" : "Uncaught %O", error);
  process.exit(1);
}

function guarded(action) {
  try {
    action();
    while (ticks.length) ticks.shift()();
  } catch (error) {
    fail(error);
  }
}

// The runtime does not report unhandled rejections. But `then` and `await` both read a promise's constructor, which
// shows that it is handled, and every promise that is made passes through `watch`: _compile.js sees to async functions.
function watch(promise) {
  isWatching = true;
  nativeThen.call(promise, undefined, (reason) => rejected.set(promise, reason));
  isWatching = false;
  return promise;
}
globalThis.__watch = watch;
globalThis.Promise = new Proxy(NativePromise, {
  construct: (target, args, made) => watch(Reflect.construct(target, args, made)),
  get: (target, name, receiver) => (name === Symbol.species && isWatching ? target : Reflect.get(target, name, receiver)),
});
Object.defineProperty(NativePromise.prototype, "constructor", {
  get() {
    if (!isWatching && !printing) handled.add(this);
    return NativePromise;
  },
  set(value) {
    Object.defineProperty(this, "constructor", { value, writable: true, configurable: true });
  },
});
NativePromise.prototype.then = function then(...handlers) {
  handled.add(this);
  return isWatching ? undefined : watch(nativeThen.apply(this, handlers));
};

/** The formatter reads a promise's constructor too, which must not count as handling it. */
const asPrinter = (action) =>
  new Proxy(action, {
    apply(...call) {
      try {
        return printing++, Reflect.apply(...call);
      } finally {
        printing--;
      }
    },
  });

function turn() {
  if (ticks.length) return guarded(() => {});
  for (const [promise, reason] of rejected) {
    rejected.delete(promise);
    if (handled.has(promise)) continue;
    return guarded(() => process.emit("unhandledRejection", reason, promise) || fail(reason));
  }
  let next;
  for (const timeout of waiting) if (!next || timeout.due < next.due) next = timeout;
  const isIdle = ![...waiting].some(({ keepsAlive }) => keepsAlive);
  if (isIdle && wasIdle) return process._finish();
  if ((wasIdle = isIdle)) return guarded(() => process.emit("beforeExit", process.exitCode ?? 0));
  if (next.due > Date.now()) process._flush(), call("sleep", (next.due - Date.now()) / 1000);
  next.repeats ? next.refresh() : waiting.delete(next);
  guarded(next.action);
}

const timers = {
  setTimeout: timer(false),
  setInterval: timer(true),
  setImmediate: (action, ...args) => new Timeout(() => action(...args), 0, false),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
  queueMicrotask: (action) => void Promise.resolve().then(() => action()),
};
timers.setTimeout[Symbol.for("nodejs.util.promisify.custom")] = (...args) => require("timers").promises.setTimeout(...args);
module.exports = { asPrinter, fail, guarded, timers, turn, nextTick: (action, ...args) => void ticks.push(() => action(...args)) };
