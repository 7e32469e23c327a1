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
  parse(...args) {
    const url = require("_legacy_url").parse(...args);
    return Object.assign(url, typeof url.query === "object" && url.query && { search: url.search || null, query: Object.setPrototypeOf(url.query, null) });
  },
  format(url, options) {
    if (options) throw new Error("url.format's options are not supported");
    return url instanceof URL ? url.href : require("_legacy_url").format(url);
  },
  resolve: (from, to) => require("_legacy_url").resolve(from, to),
  fileURLToPath: (url) => decodeURIComponent(new URL(url).pathname),
  pathToFileURL: (path) => new URL(`file://${require("path").resolve(path).replace(/[%?#\\\n]/g, encodeURIComponent)}`),
};
