// Sets up the globals, loads built-in modules on first use, and starts the program.
(() => {
  const { __call, __source } = globalThis;
  const { parse, stringify } = JSON;
  const loaded = {};

  /** Ask the sandbox. Errors get Node's `code`. */
  function call(...request) {
    const reply = parse(__call(stringify(request)));
    if (!reply.code) return reply.value;
    throw Object.assign(new Error(reply.message), { code: reply.code });
  }

  function builtin(name) {
    name = name.replace(/\/$/, "");
    if (!loaded[name]) {
      const module = (loaded[name] = { exports: {} });
      new Function("module", "exports", "require", __source(name))(module, module.exports, builtin);
    }
    return loaded[name].exports;
  }

  function lazyGlobal(name, load) {
    const set = (value) => Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
    const get = () => {
      const value = load(); // none while its module loads, when a polyfill looks for what it provides
      return value && set(value)[name];
    };
    Object.defineProperty(globalThis, name, { configurable: true, get, set });
  }

  // QuickJS leaves the message out of a stack, and Node's formatter expects it there.
  Error.prepareStackTrace = (error, frames) => {
    const named = frames.filter((frame) => frame.getFunctionName()).slice(0, 6);
    return [String(error), ...named.map((frame) => `    at ${frame.getFunctionName()} (line ${frame.getLineNumber()})`)].join("\n");
  };

  // The formatter shows these iterators in another way than those of keys or values.
  const pairIterators = new WeakSet();
  for (const { prototype } of [Map, Set]) {
    const native = prototype.entries;
    prototype.entries = function entries() {
      const iterator = native.call(this);
      return pairIterators.add(iterator), iterator;
    };
  }
  Map.prototype[Symbol.iterator] = Map.prototype.entries;

  const job = call("start");
  loaded._bridge = { exports: { call, job, lazyGlobal, pairIterators } };
  const lazy = {
    _abort: ["AbortController", "AbortSignal"],
    _clone: ["structuredClone"],
    _encoding: ["TextDecoder", "TextEncoder", "atob", "btoa"],
    _fetch: ["fetch", "Headers", "Response"],
    _intl: ["Intl"],
    buffer: ["Buffer"],
    url: ["URL", "URLSearchParams"],
  };
  for (const [module, names] of Object.entries(lazy)) for (const name of names) lazyGlobal(name, () => builtin(module)[name]);
  const localized = {
    BigInt: ["toLocaleString"],
    Date: ["toLocaleString", "toLocaleDateString", "toLocaleTimeString", "toString", "toTimeString"],
    Number: ["toLocaleString"],
    String: ["localeCompare"],
  };
  for (const [type, names] of Object.entries(localized)) {
    for (const name of names) {
      function value(...args) {
        return builtin("_intl")[type][name](this.valueOf(), ...args);
      }
      Object.defineProperty(globalThis[type].prototype, name, { value, writable: true, configurable: true });
    }
  }
  const loop = builtin("_loop");
  Object.assign(globalThis, loop.timers, { global: globalThis, __turn: loop.turn });
  Object.assign(globalThis, { process: builtin("process"), console: builtin("console") });
  if (job.file) lazyGlobal("crypto", () => builtin("crypto").webcrypto);
  if (job.tools) globalThis.tools = builtin("_tools");
  loop.guarded(() => builtin("module").runMain());
})();
