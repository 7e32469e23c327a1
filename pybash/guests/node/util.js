// Node's own formatter, and the rest from the package util, which is loaded when it is asked for.
const { stripVTControlCharacters, ...formatter } = require("_inspect");
const [inspect, format, formatWithOptions] = [formatter.inspect, formatter.format, formatter.formatWithOptions].map(require("_loop").asPrinter);

const custom = Symbol.for("nodejs.util.promisify.custom");
const promisify = Object.assign((action) => action[custom] ?? require("_util").promisify(action), { custom });
module.exports = { inspect, format, formatWithOptions, stripVTControlCharacters, promisify };
for (const name of ["callbackify", "debuglog", "deprecate", "inherits", "types"]) {
  Object.defineProperty(module.exports, name, { enumerable: true, get: () => require("_util")[name] });
}
Object.assign(module.exports, require("_encoding"), { parseArgs: (config) => require("_arguments").parseArgs(config) });
module.exports.isDeepStrictEqual = (one, other) => {
  try {
    return require("assert").deepStrictEqual(one, other), true;
  } catch {
    return false;
  }
};
