// Whole buffers, which the shell compresses. Bytes travel as Latin-1.
const { call } = require("_bridge");
const view = require("_bytes");

const WINDOWS = { deflate: 15, deflateRaw: -15, gzip: 31, inflate: 15, inflateRaw: -15, gunzip: 31, unzip: 47 };

for (const [name, window] of Object.entries(WINDOWS)) {
  function convert(data, { level = -1, ...others } = {}) {
    for (const key in others) throw new Error(`zlib's option ${key} is not supported`);
    if (!(level >= -1 && level <= 9)) throw new RangeError('The value of "options.level" is out of range');
    const bytes = view(data).toString("latin1");
    try {
      return Buffer.from(/^(deflate|gzip)/.test(name) ? call("deflate", bytes, window, level) : call("inflate", bytes, window), "latin1");
    } catch (error) {
      throw Object.assign(error, error.message === "unexpected end of file" ? { code: "Z_BUF_ERROR", errno: -5 } : { code: "Z_DATA_ERROR", errno: -3 });
    }
  }
  exports[`${name}Sync`] = convert;
  exports[name] = (...args) => {
    const done = args.pop();
    Promise.resolve().then(() => convert(...args)).then((bytes) => setImmediate(done, null, bytes), (error) => setImmediate(done, error));
  };
}
exports.constants = { Z_DEFAULT_COMPRESSION: -1, Z_NO_COMPRESSION: 0, Z_BEST_SPEED: 1, Z_BEST_COMPRESSION: 9 };
