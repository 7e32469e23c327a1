// Digests and random numbers, which the shell works out. Bytes travel as Latin-1.
const { call } = require("_bridge");
const view = require("_bytes");

const HASHES = ["md5", "sha1", "sha224", "sha256", "sha384", "sha512", "sha3-224", "sha3-256", "sha3-384", "sha3-512"];

function latin1(data, encoding) {
  if (typeof data !== "string" && !ArrayBuffer.isView(data)) throw new TypeError('The "data" argument must be a string or a buffer');
  return view(data, encoding).toString("latin1");
}

class Hash {
  #request;
  #data = "";
  constructor(algorithm, key) {
    const name = algorithm.toLowerCase().replace(/^sha-/, "sha");
    if (!HASHES.includes(name)) throw new Error("Digest method not supported");
    this.#request = () => call("digest", name.replace("-", "_"), this.#data, key);
  }
  update(data, encoding) {
    this.#data += latin1(data, encoding);
    return this;
  }
  digest(encoding = "buffer") {
    const bytes = Buffer.from(this.#request(), "latin1");
    return encoding === "buffer" ? bytes : bytes.toString(encoding);
  }
}

function getRandomValues(array) {
  const bytes = view(array);
  for (let at = 0; at < bytes.length; ) at += Buffer.from(call("random", bytes.length - at), "latin1").copy(bytes, at);
  return array;
}

/** With a callback, the outcome goes there. */
const either = (action) => (...args) => (typeof args.at(-1) === "function" ? void process.nextTick(args.pop(), null, action(...args)) : action(...args));
const randomBytes = (size) => getRandomValues(Buffer.alloc(size));

function randomUUID() {
  const bytes = randomBytes(16);
  [bytes[6], bytes[8]] = [(bytes[6] & 15) | 64, (bytes[8] & 63) | 128];
  return bytes.toString("hex").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function randomInt(least, end) {
  if (end === undefined) [least, end] = [0, least];
  const range = end - least;
  if (!(Number.isInteger(range) && range > 0 && range < 2 ** 48)) throw new RangeError('The value of "max" is out of range');
  for (;;) {
    const number = randomBytes(6).readUIntBE(0, 6);
    if (number < 2 ** 48 - (2 ** 48 % range)) return least + (number % range); // the rest would favour low numbers
  }
}

function timingSafeEqual(one, other) {
  if (one.byteLength !== other.byteLength) throw new RangeError("Input buffers must have the same byte length");
  const theirs = view(other);
  return view(one).reduce((differs, byte, at) => differs | (byte ^ theirs[at]), 0) === 0;
}

const createHash = (algorithm) => new Hash(algorithm, null);
const digest = (algorithm, data) => Promise.resolve().then(() => new Uint8Array(createHash(algorithm.name ?? algorithm).update(view(data)).digest()).buffer);
const webcrypto = { getRandomValues, randomUUID, subtle: { digest } };
module.exports = {
  ...{ ...webcrypto, webcrypto, createHash, timingSafeEqual, randomBytes: either(randomBytes), randomInt: either(randomInt) },
  createHmac: (algorithm, key) => new Hash(algorithm, latin1(key)),
  getHashes: () => [...HASHES],
  hash: (algorithm, data, encoding = "hex") => createHash(algorithm).update(data).digest(encoding),
};
