// structuredClone. core-js's would make its own Map and Set, which are not the program's.
const ERRORS = { EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
const tagOf = (value) => Object.prototype.toString.call(value).slice(8, -1);

function refuse(what) {
  throw new DOMException(`${what} could not be cloned.`, "DataCloneError");
}

exports.structuredClone = (original, options) => {
  if (options?.transfer?.length) refuse("What is transferred");
  const copies = new Map();

  /** Without what it holds. */
  function shell(value, tag) {
    if (ArrayBuffer.isView(value)) return new globalThis[tag](clone(value.buffer), value.byteOffset, value.length ?? value.byteLength);
    if (tag === "ArrayBuffer") return value.slice(0);
    if (tag === "Array") return new Array(value.length);
    if (tag === "Error") return Object.assign(new (ERRORS[value.name] ?? Error)(value.message, "cause" in value ? { cause: clone(value.cause) } : {}), { stack: value.stack });
    if (/^(Date|RegExp|Boolean|Number|String)$/.test(tag)) return new globalThis[tag](value.valueOf());
    return /^(Object|Map|Set)$/.test(tag) ? new globalThis[tag]() : refuse(`#<${tag}>`);
  }

  function clone(value) {
    if (typeof value === "function" || typeof value === "symbol") refuse(String(value));
    if (typeof value !== "object" || !value) return value;
    if (copies.has(value)) return copies.get(value);
    const tag = tagOf(value);
    const copy = copies.set(value, shell(value, tag)).get(value);
    if (tag === "Map") for (const [key, item] of value) copy.set(clone(key), clone(item));
    if (tag === "Set") for (const item of value) copy.add(clone(item));
    for (const key of tag === "Object" || tag === "Array" ? Object.keys(value) : []) {
      Object.defineProperty(copy, key, { value: clone(value[key]), writable: true, enumerable: true, configurable: true });
    }
    return copy;
  }
  return clone(original);
};
