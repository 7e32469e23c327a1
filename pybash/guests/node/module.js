// `require`, and Node's rules for finding modules. ES modules and TypeScript become CommonJS first.
const { call, job, lazyGlobal } = require("_bridge");

const builtinModules = "assert buffer child_process console crypto events fs module os path perf_hooks process querystring readline stream string_decoder timers url util zlib".split(" ");
const PARTS = { "assert/strict": "strict", "fs/promises": "promises", "path/posix": "posix", "readline/promises": "promises", "stream/promises": "promises", "timers/promises": "promises" };
const ENDINGS = ["", ".js", ".json", ".ts", ".cjs", ".mjs", ".mts", "/index.js", "/index.json", "/index.ts"];
const NEEDS_COMPILING = /\b(import|export|async|await)\b/;
const cache = {};
let main;

const read = (path) => require("fs").readFileSync(path, "utf8").replace(/^\ufeff/, "");
const isFile = (path) => require("fs").existsSync(path) && require("fs").statSync(path).isFile();

function withEnding(base) {
  return [...ENDINGS.map((ending) => base + ending), base.replace(/\.(m?)js$/, ".$1ts")].find(isFile);
}

/** The file that a value of a package's `exports` gives. */
function target(entry) {
  if (typeof entry !== "object" || !entry) return entry;
  const allowed = Object.keys(entry).filter((key) => /^(\.|node|require|default|\d+)$/.test(key));
  return allowed.map((key) => target(entry[key])).find(Boolean) ?? target(entry.import);
}

function inPackage(base, inner = "") {
  const manifest = isFile(`${base}/package.json`) && JSON.parse(read(`${base}/package.json`));
  const entry = manifest && (inner ? target(manifest.exports?.[`.${inner}`]) : (target(manifest.exports) ?? manifest.main));
  return withEnding(entry ? `${base}/${entry}` : base + inner);
}

function resolve(name, directory) {
  const path = require("path");
  const bases = /^(\/|\.\.?(\/|$))/.test(name) ? [path.resolve(directory, name)] : [];
  const [, top, inner] = bases.length ? [] : name.match(/^((?:@[^/]*\/)?[^/]*)(.*)/);
  if (!bases.length) for (let up = directory; bases.push(path.join(up, "node_modules", top)) && up !== "/"; ) up = path.dirname(up);
  for (const base of bases) {
    const found = inPackage(base, inner);
    if (found) return call("realpath", found);
  }
  throw Object.assign(new Error(`Cannot find module '${name}'`), { code: "MODULE_NOT_FOUND" });
}

const parent = (file) => file.replace(/\/[^/]*$/, "") || "/";
const fromUrl = (name) => (String(name).startsWith("file:") ? require("url").fileURLToPath(name) : name);

function createRequire(file) {
  const directory = parent(fromUrl(file));
  function load(name) {
    const bare = name.replace(/^node:/, "");
    if (Object.hasOwn(PARTS, bare)) return require(bare.split("/")[0])[PARTS[bare]] ?? require("path");
    if (builtinModules.includes(bare)) return require(bare);
    const path = resolve(fromUrl(name), directory);
    if (!cache[path]) {
      const module = (cache[path] = { id: path, filename: path, exports: {} });
      try {
        if (path.endsWith(".json")) module.exports = JSON.parse(read(path));
        else if (evaluate(module, read(path), /\.[cm]?ts$/.test(path), false)) throw new Error(`${path}: only the main module can await at its top level`);
      } catch (error) {
        delete cache[path];
        throw error;
      }
    }
    return cache[path].exports;
  }
  return Object.assign(load, { cache, main, resolve: (name) => resolve(name, directory) });
}

function compile(source, isTypeScript) {
  source = source.replace(/^#!.*/, "");
  return isTypeScript || NEEDS_COMPILING.test(source) ? require("_compile")(source, isTypeScript) : { code: source };
}

/** Returns whether the module awaits at its top level. Then it is run only if it `mayAwait`. */
function evaluate(module, source, isTypeScript, mayAwait) {
  const { code, awaits } = compile(source, isTypeScript);
  if (awaits && !mayAwait) return true;
  const filename = module.filename;
  const dirname = parent(filename);
  const meta = { filename, dirname, main: module === main, url: `file://${encodeURI(filename)}` };
  const scope = { module, exports: module.exports, require: createRequire(filename), __filename: filename, __dirname: dirname, __meta: meta, __check };
  /** Only for the main module: another's imports may be part of a cycle, and so still loading. */
  function __check(name, wanted) {
    const missing = mayAwait && wanted.find((key) => !(key in Object(scope.require(name))));
    if (missing) throw new SyntaxError(`The requested module '${name}' does not provide an export named '${missing}'`);
  }
  const strictness = /\.m[jt]s$/.test(filename) ? '"use strict";' : "";
  const body = (0, eval)(`(function (${Object.keys(scope)}) { return ${awaits ? "async " : ""}() => {${strictness}${code}\n} })`);
  const outcome = body.apply(module.exports, Object.values(scope))();
  if (awaits) {
    process._awaitsModule = true;
    outcome.then(() => (process._awaitsModule = false), require("_loop").fail);
  }
}

function runMain() {
  const filename = job.file ?? `${process.cwd().replace(/\/$/, "")}/[eval]`;
  const module = { id: ".", filename, exports: {} };
  if (job.file) main = cache[filename] = module;
  if (job.bootstrap || !job.file) Object.assign(globalThis, { require: createRequire(filename) });
  for (const name of job.file ? [] : builtinModules) if (!(name in globalThis)) lazyGlobal(name, () => require(name));
  if (job.bootstrap) (0, eval)(compile(job.bootstrap).code);
  if (job.check) require("_compile")(job.code.replace(/^#!.*/, ""), job.typescript);
  else if (job.print) console.log((0, eval)(compile(job.code, job.typescript).code));
  else evaluate(module, job.code, job.typescript, true);
}

module.exports = { builtinModules, createRequire, runMain };
