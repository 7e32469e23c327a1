const EventEmitter = require("events");
const { call, job } = require("_bridge");
const { followZone } = require("_date");
const { nextTick } = require("_loop");

const BLOCK = 1 << 16;
const started = Date.now();
const process = (module.exports = new EventEmitter());
let pending = "";
let stdin;
let isExiting = false;

/** No block ends inside a character. */
function inBlocks(text, send) {
  for (let at = 0, end; at < text.length; at = end) {
    end = at + 16 * BLOCK + (text.codePointAt(at + 16 * BLOCK - 1) > 0xffff);
    send(text.slice(at, end).toWellFormed());
  }
}

function flush() {
  const text = pending;
  pending = "";
  inBlocks(text, (block) => call("print", 1, block));
}

/** Text for standard output is gathered for a moment, because each call to the sandbox takes time. */
function output(fd) {
  let written = 0;
  function write(data, encoding, done = encoding) {
    const isText = typeof data === "string" && (typeof encoding !== "string" || /^utf-?8$/.test(encoding));
    if (!isText) require("fs").writeFileSync(fd, data, typeof encoding === "string" ? encoding : undefined);
    else if (fd === 2) flush(), call("print", fd, data.toWellFormed());
    else if ((pending += data).length > BLOCK || ++written < 100) flush();
    if (typeof done === "function") nextTick(done);
    return true;
  }
  return Object.assign(new EventEmitter(), { fd, write, writable: true, end: (data) => data && write(data) });
}

function finish(status = process.exitCode) {
  process.exitCode = status;
  if (!isExiting) (isExiting = true), process.emit("exit", status ?? 0);
  flush();
  return Number(process.exitCode ?? 0) | 0;
}

function setVariable(env, name, value) {
  if (name === "TZ" && value !== "UTC") followZone();
  return Reflect.set(env, name, String(value));
}
if (job.env.TZ) setVariable(job.env, "TZ", job.env.TZ);

const hrtime = ([seconds, ns] = [0, 0]) => {
  const total = Math.round(performance.now() * 1e6) - seconds * 1e9 - ns;
  return [Math.floor(total / 1e9), total % 1e9];
};
Object.assign(process, {
  argv: job.argv,
  env: new Proxy(job.env, { set: setVariable }),
  pid: job.pid,
  execPath: job.argv[0],
  platform: "linux",
  arch: "wasm32",
  version: job.version,
  versions: { node: job.version.slice(1) },
  stdout: output(1),
  stderr: output(2),
  nextTick,
  cwd: () => call("getcwd"),
  chdir: (path) => void call("chdir", path),
  uptime: () => (Date.now() - started) / 1000,
  hrtime: Object.assign(hrtime, { bigint: () => BigInt(Math.round(performance.now() * 1e6)) }),
  emitWarning: (warning) => console.error(`Warning: ${warning}`),
  exit(status) {
    call("exit", finish(status));
    for (;;); // until the host interrupts, which cannot be caught
  },
  _finish: () => call("exit", finish(process._awaitsModule ? 13 : undefined)),
  _flush: flush,
  _inBlocks: inBlocks,
});
Object.defineProperty(process, "stdin", { get: () => (stdin ??= require("fs").createReadStream(null, { fd: 0 })) });
