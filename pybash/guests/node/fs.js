// Each operation is written once, as its Sync form. The callback and promise forms are made from that.
const { call } = require("_bridge");

const BLOCK = 1 << 20;
const FLAGS = { r: [], w: ["WRONLY", "CREAT", "TRUNC"], a: ["WRONLY", "CREAT", "APPEND"], x: ["EXCL"], "+": ["RDWR"], s: [] };
const REASONS = { EEXIST: "file already exists", EISDIR: "illegal operation on a directory" };

const named = (path) => (typeof path === "number" ? path : path.href ? require("url").fileURLToPath(path) : path.toString());
const settings = (options) => (typeof options === "string" ? { encoding: options } : (options ?? {}));
const bytes = (data, encoding) => (typeof data === "string" ? Buffer.from(data, encoding) : Buffer.from(data.buffer, data.byteOffset, data.byteLength));
const isUtf8 = (encoding) => /^utf-?8$/i.test(encoding);

function ask(syscall, name, path, ...rest) {
  try {
    return call(name, (path = named(path)), ...rest);
  } catch (error) {
    if (!error.code) throw error;
    const { code } = error;
    const reason = REASONS[code] ?? error.message[0].toLowerCase() + error.message.slice(1);
    const paths = typeof path === "number" ? "" : ` '${path}'${typeof rest[0] === "string" ? ` -> '${rest[0]}'` : ""}`;
    throw Object.assign(new Error(`${code}: ${reason}, ${syscall}${paths}`), { code, syscall, path });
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

const writer = (usual) => (path, data, options) => {
  const { flag = usual, mode, encoding } = settings(options);
  if (typeof data !== "string" && !ArrayBuffer.isView(data)) throw new TypeError('The "data" argument must be a string or a buffer');
  using(path, flag, mode, (fd) => void writeAll(fd, data, encoding ?? undefined));
};
const readBlock = (fd, size) => Buffer.from(ask("read", "read", fd, size, true), "latin1");
const exists = (path) => call("access", named(path ?? ""), 0);

const sync = {
  open: (path, flag = "r", mode = 0o666) => ask("open", "open", path, [...flag].flatMap((letter) => FLAGS[letter]), mode),
  close: (fd) => void ask("close", "close", fd),
  stat: statter("stat", true),
  lstat: statter("lstat", false),
  fstat: statter("fstat", true),
  writeFile: writer("w"),
  appendFile: writer("a"),
  readFile(path, options) {
    const { flag, encoding } = settings(options);
    return using(path, flag, undefined, (fd) => {
      if (isUtf8(encoding)) {
        let whole = "";
        for (let text; (text = ask("read", "read_text", fd)) !== null; ) whole += text;
        return whole;
      }
      const parts = [];
      for (let block; (block = readBlock(fd, BLOCK)).length; ) parts.push(block);
      return encoding ? Buffer.concat(parts).toString(encoding) : Buffer.concat(parts);
    });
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
    sync.writeFile(to, sync.readFile(from), { flag: mode & 1 ? "wx" : "w", mode: sync.stat(from).mode });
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
      done(null, value);
    });
  };
  if (["open", "close", "read", "write", "fstat"].includes(name)) continue;
  fs.promises[name] = (...args) => new Promise((resolve, reject) => fs[name](...args, (error, value) => (error ? reject(error) : resolve(value))));
}

fs.createReadStream = (path, options) => {
  let { fd, encoding, start, end = Infinity } = settings(options);
  let left = end + 1 - (start ?? 0);
  function read() {
    fd ??= sync.open(path);
    if (start) ask("lseek", "seek", fd, start, (start = 0));
    process._flush();
    const block = readBlock(fd, Math.min(1 << 16, left));
    left -= block.length;
    if (!block.length && path) sync.close(fd);
    this.push(block.length ? block : null);
  }
  return Object.assign(new (require("stream").Readable)({ read, encoding }), { fd, path });
};

fs.createWriteStream = (path, options) => {
  const { flags = "w", mode, fd = sync.open(path, flags, mode) } = settings(options);
  const write = (chunk, _, done) => done(void writeAll(fd, chunk));
  const stream = new (require("stream").Writable)({ write, final: (done) => done(sync.close(fd)) });
  return Object.assign(stream, { path, close: (done) => stream.end(done) });
};
