const { URL, URLSearchParams } = require("_url");

const FIELDS = "href origin protocol username password host hostname port pathname search searchParams hash".split(" ");
const INSPECT = Symbol.for("nodejs.util.inspect.custom");

URL.prototype[INSPECT] = function (_depth, options, inspect) {
  return `URL ${inspect(Object.fromEntries(FIELDS.map((field) => [field, this[field]])), options)}`;
};
URLSearchParams.prototype[INSPECT] = function (_depth, _options, inspect) {
  const pairs = [...this].map((pair) => pair.map((text) => inspect(text)).join(" => "));
  return `URLSearchParams {${pairs.length ? ` ${pairs.join(", ")} ` : ""}}`;
};

module.exports = {
  URL,
  URLSearchParams,
  fileURLToPath: (url) => decodeURIComponent(new URL(url).pathname),
  pathToFileURL: (path) => new URL(`file://${require("path").resolve(path).replace(/[%?#\\\n]/g, encodeURIComponent)}`),
};
