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
  _abort: 'require("abort-controller")',
  _buffer: 'require("./node_modules/buffer")',
  _arguments: 'require("@pkgjs/parseargs")',
  _inspect: 'require("node-inspect-extracted")',
  _parser: '{ parse: require("acorn").parse, walk: require("acorn-walk").full }',
  _sucrase: 'require("sucrase")',
  _url: '{ URL: require("core-js-pure/actual/url"), URLSearchParams: require("core-js-pure/actual/url-search-params") }',
  _util: 'require("./node_modules/util")',
};
const external = ["buffer", "events", "process", "process/", "string_decoder", "util", "util/"];

for (const [name, table] of Object.entries(TABLES)) writeFileSync(`${OUTPUT}/${name}.js`, `module.exports=${JSON.stringify(table)}\n`);

const packages = new Set(["node_modules/cldr-bcp47"]);
for (const [name, expression] of Object.entries(MODULES)) {
  const { metafile } = await build({
    stdin: { contents: `module.exports = ${expression}`, resolveDir: "." },
    platform: name === "_abort" ? "node" : "browser", // its browser build is empty
    banner: { js: name === "_inspect" ? "globalThis.Atomics ??= {};" : "" }, // QuickJS has none without threads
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
