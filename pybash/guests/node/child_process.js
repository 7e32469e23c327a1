// Runs the sandbox's commands. Even in the asynchronous forms, one runs to its end before anything else happens.
const { call } = require("_bridge");

/** The status, which is null if `deadline` came first, and the two outputs. */
function run(argv, env, cwd, streams, input, deadline) {
  const left = () => (deadline - Date.now()) / 1000; // NaN travels as null, which is no limit
  const [ours, theirs] = [[], []];
  try {
    let pid;
    try {
      const given = streams.map((stream, fd) => {
        if (stream === "null") return (theirs[fd] = call("open", "/dev/null", ["RDWR"], 0)[0]);
        if (stream === "pipe") [ours[fd], theirs[fd]] = fd ? call("pipe") : call("pipe").reverse();
        return theirs[fd] ?? stream;
      });
      if (ours[0] && input.length !== 0) call("feed", ours[0], Buffer.from(input).toString("base64"));
      pid = call("spawn", argv, env, cwd, given);
    } finally {
      call("close", ...[ours.shift(), ...theirs].filter(Boolean));
    }
    const [hasEnded, blocks] = call("drain", ours.filter(Boolean), left());
    const status = hasEnded ? call("wait", pid, left()) : null;
    if (status === null) call("kill", pid, 9);
    return [status, [0, 1].map((at) => (ours[at] ? Buffer.from(blocks.shift(), "base64") : null))];
  } finally {
    call("close", ...ours.filter(Boolean));
  }
}

function spawnSync(file, args, options) {
  if (!Array.isArray(args)) [args, options] = [[], args ?? options];
  const { shell, input = "", env = process.env, cwd = ".", stdio = "pipe", timeout, encoding } = options ?? {};
  const argv = shell ? [shell === true ? "/bin/sh" : shell, "-c", [file, ...args].join(" ")] : [file, ...args];
  const streams = [0, 1, 2].map((fd) => {
    const given = (Array.isArray(stdio) ? stdio[fd] : stdio) ?? "pipe";
    return { inherit: fd, ignore: "null" }[given] ?? given.fd ?? given;
  });
  const failure = (code) => Object.assign(new Error(`spawnSync ${argv[0]} ${code}`), { code });
  process._flush();
  try {
    const [status, outputs] = run(argv, env, cwd, streams, input, timeout ? Date.now() + timeout : NaN);
    const [stdout, stderr] = outputs.map((buffer) => (buffer && encoding && encoding !== "buffer" ? buffer.toString(encoding) : buffer));
    const ending = status === null ? { signal: "SIGTERM", error: failure("ETIMEDOUT") } : { status: status < 0 ? 128 - status : status };
    return { status, signal: null, output: [null, stdout, stderr], stdout, stderr, ...ending };
  } catch (error) {
    if (!error.code) throw error;
    return { status: null, stdout: null, stderr: null, error: failure(error.code) };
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
