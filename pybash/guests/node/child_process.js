// Runs the sandbox's commands. Even in the asynchronous forms, one runs to its end before anything else happens.
const { call } = require("_bridge");

function spawnSync(file, args, options) {
  if (!Array.isArray(args)) [args, options] = [[], args ?? options];
  const { shell, input = "", env = process.env, cwd = ".", stdio = "pipe", timeout, encoding } = options ?? {};
  const argv = shell ? [shell === true ? "/bin/sh" : shell, "-c", [file, ...args].join(" ")] : [file, ...args];
  const streams = [0, 1, 2].map((fd) => {
    const given = (Array.isArray(stdio) ? stdio[fd] : stdio) ?? "pipe";
    return { inherit: fd, ignore: "null" }[given] ?? given.fd ?? given;
  });
  const failure = (code) => ({ status: null, stdout: null, stderr: null, error: Object.assign(new Error(`spawnSync ${argv[0]} ${code}`), { code }) });
  process._flush();
  try {
    const [status, ...outputs] = call("run", argv, env, cwd, streams, Buffer.from(input).toString("base64"), timeout / 1000);
    if (status === null) return { ...failure("ETIMEDOUT"), signal: "SIGTERM" };
    const [stdout, stderr] = outputs.map((data, at) => {
      const buffer = Buffer.from(data, "base64");
      return streams[at + 1] !== "pipe" ? null : encoding && encoding !== "buffer" ? buffer.toString(encoding) : buffer;
    });
    return { status, signal: null, output: [null, stdout, stderr], stdout, stderr };
  } catch (error) {
    if (!error.code) throw error;
    return failure(error.code);
  }
}

function errorOf(command, result) {
  const error = result.error ?? (result.status ? new Error(`Command failed: ${command}\n${result.stderr ?? ""}`) : null);
  return error && Object.assign(error, result);
}

function execFileSync(file, args, options) {
  if (!Array.isArray(args)) [args, options] = [[], args ?? options];
  const result = spawnSync(file, args, options);
  if (!options?.stdio && result.stderr?.length) process.stderr.write(result.stderr);
  const error = errorOf([file, ...args].join(" "), result);
  if (error) throw error;
  return result.stdout;
}

function spawn(file, args, options) {
  if (!Array.isArray(args)) [args, options] = [[], args ?? options];
  const { PassThrough, Writable } = require("stream");
  const input = [];
  const stdin = new Writable({ write: (chunk, _, done) => done(void input.push(chunk)) });
  const child = Object.assign(new (require("events"))(), { stdin, stdout: new PassThrough(), stderr: new PassThrough() });
  setImmediate(() => {
    const { error, status, stdout, stderr } = spawnSync(file, args, { ...options, encoding: "buffer", input: Buffer.concat(input) });
    stdin.destroy();
    if (error) child.emit("error", error);
    child.stdout.end(stdout ?? undefined);
    child.stderr.end(stderr ?? undefined);
    child.exitCode = status;
    setImmediate(() => ["exit", "close"].forEach((event) => child.emit(event, status, null)));
  });
  return child;
}

const executor = (shell) => {
  function execute(file, ...rest) {
    const done = typeof rest.at(-1) === "function" ? rest.pop() : () => {};
    const args = Array.isArray(rest[0]) ? rest.shift() : [];
    setImmediate(() => {
      const result = spawnSync(file, args, { shell, encoding: "utf8", ...rest[0] });
      const error = errorOf([file, ...args].join(" "), result);
      done(error && Object.assign(error, { code: error.code ?? result.status }), result.stdout ?? "", result.stderr ?? "");
    });
  }
  execute[Symbol.for("nodejs.util.promisify.custom")] = (...args) =>
    new Promise((resolve, reject) => execute(...args, (error, stdout, stderr) => (error ? reject(error) : resolve({ stdout, stderr }))));
  return execute;
};

const execSync = (command, options) => execFileSync(command, [], { shell: true, ...options });
module.exports = { exec: executor(true), execFile: executor(false), execFileSync, execSync, spawn, spawnSync };
