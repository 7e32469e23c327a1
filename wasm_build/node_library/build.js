// Bundles the npm packages behind the JavaScript guest's modules into pybash/guests/node/library.
// The outcome is committed, so that installing pybash needs no Node. Run `make node-library` after an upgrade.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { TABLES } from "./locales.js";

const OUTPUT = "../../pybash/guests/node/library";
const MODULES = {
  assert: 'require("./node_modules/assert")',
  events: 'require("./node_modules/events")',
  path: 'require("path-browserify")',
  querystring: 'require("querystring-es3")',
  stream: 'require("readable-stream")',
  string_decoder: 'require("./node_modules/string_decoder")',
  _buffer: 'require("./node_modules/buffer")',
  _arguments: 'require("@pkgjs/parseargs")',
  _inspect: 'require("node-inspect-extracted")',
  _legacy_url: 'require("./node_modules/url")',
  _parser: '{ parse: require("acorn").parse, walk: require("acorn-walk").full }',
  _signals: 'require("abort-controller")',
  _sucrase: 'require("sucrase")',
  _url: '{ URL: require("core-js-pure/actual/url"), URLSearchParams: require("core-js-pure/actual/url-search-params") }',
  _util: 'require("./node_modules/util")',
};
const external = ["_internals", "buffer", "events", "process", "process/", "querystring", "string_decoder", "util", "util/"];

// The formatter has stubs where Node's asks V8. Each pattern must match once, so an upgrade cannot lose one unnoticed.
const HOOKS = [
  [/getPromiseDetails:\(\)=>\[\w+,void 0\]/g, 'getPromiseDetails:require("_internals").getPromiseDetails'],
  [/constants:\{kPending:\w+,kRejected:\w+,/g, "constants:{kPending:0,kRejected:2,"],
  [/previewEntries:\w+=>\[\[\],!1\]/g, 'previewEntries:require("_internals").previewEntries'],
  [/isAsyncFunction:\w+=>[^,]*startsWith\("async"\)/g, 'isAsyncFunction:require("_internals").isAsyncFunction'],
  [/\+="\]",(\w+)!==(\w+)&&null!==\1&&/g, '$&"Function"!==$1&&'], // a watched async function's constructor
];
function connect(text, [pattern, replacement]) {
  if (text.match(pattern)?.length !== 1) throw new Error(`node-inspect-extracted has changed at ${pattern}`);
  return text.replace(pattern, replacement);
}
const hooks = {
  name: "hooks",
  setup: ({ onLoad }) => onLoad({ filter: /node-inspect-extracted/ }, ({ path }) => ({ contents: HOOKS.reduce(connect, readFileSync(path, "utf8")) })),
};

for (const [name, table] of Object.entries(TABLES)) writeFileSync(`${OUTPUT}/${name}.js`, `module.exports=${JSON.stringify(table)}\n`);

const packages = new Set(["node_modules/cldr-bcp47"]);
for (const [name, expression] of Object.entries(MODULES)) {
  const { metafile } = await build({
    stdin: { contents: `module.exports = ${expression}`, resolveDir: "." },
    platform: name === "_signals" ? "node" : "browser", // its browser build is empty
    banner: { js: name === "_inspect" ? "globalThis.Atomics ??= {};" : "" }, // QuickJS has none without threads
    keepNames: name === "_legacy_url", // its objects print as `Url`
    plugins: [hooks],
    outfile: `${OUTPUT}/${name}.js`,
    ...{ external, bundle: true, minify: true, format: "cjs", legalComments: "none", metafile: true },
  });
  for (const input of Object.keys(metafile.inputs)) packages.add(input.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
}
const notices = [...packages].filter(Boolean).sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `# ${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, "utf8").trim() : ""}\n`;
});
writeFileSync(`${OUTPUT}/LICENSES.txt`, notices.join("\n"));
