// Each operation is written once, as its Sync form. The callback and promise forms are made from that.
const { call } = require("_bridge");
const bytes = require("_bytes");

const BLOCK = 1 << 20;
const FLAGS = { r: [], w: ["WRONLY", "CREAT", "TRUNC"], a: ["WRONLY", "CREAT", "APPEND"], x: ["EXCL"], "+": ["RDWR"], s: [] };
const NUMBERS = { EPERM: 1, ENOENT: 2, EIO: 5, EBADF: 9, EACCES: 13, EEXIST: 17, ENOTDIR: 20, EISDIR: 21, EINVAL: 22, ENOSPC: 28, EPIPE: 32, ENOTEMPTY: 39, ELOOP: 40 };
const REASONS = { EEXIST: "file already exists", EISDIR: "illegal operation on a directory" };

const named = (path) => (typeof path === "number" ? path : path.href ? require("url").fileURLToPath(path) : path.toString());
const settings = (options) => (typeof options === "string" ? { encoding: options } : (options ?? {}));
const flagNames = (flag) => [...flag].flatMap((letter) => FLAGS[letter]);
const isUtf8 = (encoding) => /^utf-?8$/i.test(encoding);

function ask(syscall, name, path, ...rest) {
  try {
    return call(name, (path = named(path)), ...rest);
  } catch (error) {
    if (!error.code) throw error;
    const { code } = error;
    const reason = REASONS[code] ?? error.message[0].toLowerCase() + error.message.slice(1);
    const paths = typeof path === "number" ? "" : ` '${path}'${typeof rest[0] === "string" ? ` -> '${rest[0]}'` : ""}`;
    throw Object.assign(new Error(`${code}: ${reason}, ${syscall}${paths}`), { errno: -NUMBERS[code], code, syscall, path });
  }
}

class Typed {
  #kind;
  constructor(mode) {
    this.#kind = mode >> 12;
  }
  isFile() { return this.#kind === 8; }
  isDirectory() { return this.#kind === 4; }
  isSymbolicLink() { return this.#kind === 10; }
  isFIFO() { return this.#kind === 1; }
  isCharacterDevice() { return this.#kind === 2; }
}
class Dirent extends Typed {}
class Stats extends Typed {
  constructor([ino, mode, size, nlink, uid, gid, ...times]) {
    Object.assign(super(mode), { mode, nlink, uid, gid, ino, size });
    ["atime", "mtime", "ctime", "birthtime"].forEach((name, at) => (this[name] = new Date((this[`${name}Ms`] = times[Math.min(at, 2)] / 1e6))));
  }
}

const statter = (syscall, follow) => (path, options) => {
  if (options?.bigint) throw new TypeError("the option bigint is not supported in this sandbox");
  try {
    return new Stats(ask(syscall, "stat", path, follow));
  } catch (error) {
    if (options?.throwIfNoEntry !== false || error.code !== "ENOENT") throw error;
  }
};

function using(path, flag, mode, action) {
  if (typeof path === "number") return action(path);
  const fd = sync.open(path, flag, mode);
  try {
    return action(fd);
  } finally {
    sync.close(fd);
  }
}

/** Do `action` at `position`, if there is one, and leave the file's own position alone. */
function at(fd, position, action) {
  if (typeof position !== "number" || position < 0) return action();
  const before = ask("lseek", "seek", fd, 0, 1);
  ask("lseek", "seek", fd, position, 0);
  const result = action();
  ask("lseek", "seek", fd, before, 0);
  return result;
}

function writeAll(fd, data, encoding = "utf8") {
  process._flush();
  if (typeof data === "string" && isUtf8(encoding)) return process._inBlocks(data, (text) => ask("write", "print", fd, text));
  data = bytes(data, encoding);
  for (let start = 0; start < data.length; start += BLOCK) ask("write", "print", fd, data.toString("latin1", start, start + BLOCK), true);
}

/** Bytes come as Latin-1. */
function readAll(fd, isText) {
  const next = () => (isText ? ask("read", "read_text", fd) : ask("read", "read", fd, BLOCK, true) || null);
  let whole = "";
  for (let text; (text = next()) !== null; ) whole += text;
  return whole;
}

const writer = (usual) => (path, data, options) => {
  const { flag = usual, mode = 0o666, encoding } = settings(options);
  if (typeof data !== "string" && !ArrayBuffer.isView(data)) throw new TypeError('The "data" argument must be a string or a buffer');
  if (typeof path === "number" || data.length > BLOCK) return using(path, flag, mode, (fd) => void writeAll(fd, data, encoding ?? undefined));
  const isText = typeof data === "string" && isUtf8(encoding ?? "utf8");
  process._flush();
  ask("open", "write_file", path, flagNames(flag), mode, isText ? data.toWellFormed() : bytes(data, encoding).toString("latin1"), !isText);
};
const readBlock = (fd, size) => Buffer.from(ask("read", "read", fd, size, true), "latin1");
const exists = (path) => call("access", named(path ?? ""), 0);

const sync = {
  open: (path, flag = "r", mode = 0o666) => ask("open", "open", path, flagNames(flag), mode)[0],
  close: (fd) => void ask("close", "close", fd),
  stat: statter("stat", true),
  lstat: statter("lstat", false),
  fstat: statter("fstat", true),
  writeFile: writer("w"),
  appendFile: writer("a"),
  readFile(path, options) {
    const { flag, encoding } = settings(options);
    const isText = isUtf8(encoding);
    const small = typeof path === "number" || flag ? null : ask("open", "read_file", path, !isText);
    const text = small ?? using(path, flag, undefined, (fd) => readAll(fd, isText));
    return isText ? text : encoding ? Buffer.from(text, "latin1").toString(encoding) : Buffer.from(text, "latin1");
  },
  read(fd, buffer, offset = 0, length, position) {
    if (typeof offset === "object") ({ offset = 0, length, position } = offset ?? {});
    return at(fd, position, () => readBlock(fd, length ?? buffer.byteLength - offset).copy(bytes(buffer), offset));
  },
  write(fd, data, ...rest) {
    const [offset = 0, length, position] = typeof data === "string" ? [0, undefined, rest[0]] : rest;
    const part = bytes(data, rest[1]).subarray(offset, length == null ? undefined : offset + length);
    return at(fd, position, () => (writeAll(fd, part), part.length));
  },
  readdir(path, options) {
    const found = [];
    const directories = [""];
    for (const inner of directories) {
      const parentPath = inner ? require("path").join(named(path), inner) : named(path);
      for (const [name, [, mode]] of ask("scandir", "scandir", parentPath).sort(([a], [b]) => (a < b ? -1 : 1))) {
        const relative = inner ? `${inner}/${name}` : name;
        found.push(options?.withFileTypes ? Object.assign(new Dirent(mode), { name, parentPath, path: parentPath }) : relative);
        if (options?.recursive && mode >> 12 === 4) directories.push(relative);
      }
    }
    return found;
  },
  mkdir(path, options) {
    const parent = require("path").dirname(named(path));
    if (options?.recursive && exists(path) && sync.stat(path).isDirectory()) return undefined;
    const first = options?.recursive && !exists(parent) ? sync.mkdir(parent, options) : undefined;
    ask("mkdir", "mkdir", path, typeof options === "number" ? options : (options?.mode ?? 0o777));
    return options?.recursive ? (first ?? named(path)) : undefined;
  },
  mkdtemp(prefix) {
    const path = prefix + Math.random().toString(36).slice(2, 8);
    return sync.mkdir(path, 0o700), path;
  },
  rm(path, options) {
    const stats = sync.lstat(path, { throwIfNoEntry: !options?.force });
    if (!stats?.isDirectory() || !options?.recursive) return stats && sync.unlink(path);
    for (const name of sync.readdir(path)) sync.rm(`${named(path)}/${name}`, options);
    sync.rmdir(path);
  },
  copyFile(from, to, mode = 0) {
    sync.writeFile(to, sync.readFile(from), { flag: mode & 1 ? "wx" : "w" });
    sync.chmod(to, sync.stat(from).mode);
  },
  cp(from, to, options = {}) {
    const stats = sync.lstat(from);
    if (options.filter && !options.filter(from, to)) return;
    if (stats.isDirectory() && !options.recursive) throw new Error(`${from} is a directory: use the option recursive`);
    const names = stats.isDirectory() && sync.readdir(from);
    sync.mkdir(names ? to : require("path").dirname(to), { recursive: true });
    if (names) for (const name of names) sync.cp(`${from}/${name}`, `${to}/${name}`, options);
    else if (stats.isSymbolicLink()) sync.symlink(sync.readlink(from), to);
    else if (options.force !== false || !exists(to)) sync.copyFile(from, to);
  },
  access(path, mode = 0) {
    ask("access", "stat", path, true);
    if (!ask("access", "access", path, mode)) throw Object.assign(new Error(`EACCES: permission denied, access '${path}'`), { code: "EACCES" });
  },
  rmdir: (path, options) => void (options?.recursive ? sync.rm(path, options) : ask("rmdir", "rmdir", path)),
  unlink: (path) => void ask("unlink", "unlink", path),
  readlink: (path) => ask("readlink", "readlink", path),
  realpath: (path) => (sync.stat(path), ask("realpath", "realpath", path)),
  chmod: (path, mode) => void ask("chmod", "chmod", path, typeof mode === "string" ? parseInt(mode, 8) : mode),
  truncate: (path, size = 0) => void ask("open", "truncate", path, size),
  utimes: (path, ...times) => void ask("utime", "utime", path, ...times.map((time) => (time instanceof Date ? time * 1e6 : time * 1e9))),
};
for (const name of ["rename", "link", "symlink"]) sync[name] = (from, to) => void ask(name, name, from, named(to));

const constants = { F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4, COPYFILE_EXCL: 1 };
const fs = (module.exports = { constants, Dirent, Stats, existsSync: exists, promises: { constants } });
for (const [name, action] of Object.entries(sync)) {
  fs[`${name}Sync`] = action;
  fs[name] = (...args) => {
    const done = args.pop();
    setImmediate(() => {
      let value;
      try {
        value = action(...args);
      } catch (error) {
        return done(error);
      }
      done(null, value, ...(name === "read" || name === "write" ? [args[1]] : []));
    });
  };
  if (["open", "close", "read", "write", "fstat"].includes(name)) continue;
  fs.promises[name] = (...args) => new Promise((resolve, reject) => fs[name](...args, (error, value) => (error ? reject(error) : resolve(value))));
}

fs.promises.open = (...args) =>
  new Promise((resolve) => {
    const fd = sync.open(...args);
    const bound = (name, shape = (value) => value) => (...rest) => new Promise((done) => done(shape(sync[name](fd, ...rest), rest[0])));
    resolve({
      ...Object.fromEntries(["appendFile", "close", "readFile", "truncate", "writeFile"].map((name) => [name, bound(name)])),
      ...{ fd, stat: bound("fstat"), read: bound("read", (bytesRead, buffer) => ({ bytesRead, buffer })) },
      write: bound("write", (bytesWritten, buffer) => ({ bytesWritten, buffer })),
    });
  });

/** A failure to open the file becomes the stream's error. */
function opened(stream, path, options, usualFlags) {
  const { flags = usualFlags, mode, fd, start } = settings(options);
  try {
    Object.assign(stream, { path, fd: fd ?? sync.open(path, flags, mode) });
    if (start) ask("lseek", "seek", stream.fd, start, 0);
  } catch (error) {
    stream.destroy(error);
  }
  return stream;
}

fs.createReadStream = (path, options) => {
  const { encoding, start = 0, end = Infinity, highWaterMark = 1 << 16 } = settings(options);
  let left = end + 1 - start;
  function read() {
    process._flush();
    const block = readBlock(this.fd, Math.min(highWaterMark, left));
    left -= block.length;
    if (!block.length && path) sync.close(this.fd);
    this.push(block.length ? block : null);
  }
  return opened(new (require("stream").Readable)({ read, encoding }), path, options, "r");
};

fs.createWriteStream = (path, options) => {
  const stream = new (require("stream").Writable)({
    defaultEncoding: settings(options).encoding,
    write: (chunk, _, done) => done(void writeAll(stream.fd, chunk)),
    final: (done) => done(sync.close(stream.fd)),
  });
  return Object.assign(opened(stream, path, options, "w"), { close: (done) => stream.end(done) });
};
