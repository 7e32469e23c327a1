// What Node's formatter asks of V8. wasm_build/node_library/build.js connects it to these.
const { pairIterators } = require("_bridge");

/** 0 for pending, 1 for fulfilled or 2 for rejected; and the result. */
function getPromiseDetails(promise) {
  globalThis.__peeked = promise;
  const details = [Number(__peek("")), globalThis.__peeked];
  delete globalThis.__peeked;
  return details;
}

/** An iterator can be read only by using it up, so afterwards it replays what was read. */
function previewEntries(iterator, isIterator) {
  if (!isIterator) return [];
  const items = [...iterator];
  const replay = items.values();
  Object.defineProperty(iterator, "next", { value: () => replay.next(), configurable: true, writable: true });
  return pairIterators.has(iterator) ? [items.flat(), true] : [[...items], false];
}

/** _compile.js has turned most async functions into plain ones whose whole body is a call of `__watch`. */
function isAsyncFunction(action) {
  if (action[Symbol.toStringTag]?.startsWith("Async")) return true;
  let [head, body] = Function.prototype.toString.call(action).split("__watch((async", 2);
  for (let longer; body && head !== longer; ) [longer, head] = [head, head.replace(/\([^()]*\)/g, "")];
  return Boolean(body) && /^[^(){}=]*(=>\s*|\{ return )$/.test(head);
}

module.exports = { getPromiseDetails, isAsyncFunction, previewEntries };
