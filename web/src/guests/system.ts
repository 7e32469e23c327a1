/**
 * All that the Python guest can import: clocks, random bytes, memory up to a cap, its standard library, and the bridge
 * to the shell. The signatures and the layouts of structures are Emscripten's.
 */

import { after, waitingImport } from "./blocking.js";
import type { Call } from "./protocol.js";

const PAGE = 1 << 16;
const MOST_MEMORY = 2 ** 31 - PAGE; // so that no pointer is negative
const [EBADF, EINVAL, EMFILE, ENOENT, ENOSYS] = [8, 28, 33, 44, 52];
const [STDERR, BRIDGE] = [2, 3];
const LIBRARY = "/python-stdlib";
const REPLY = "/.pybash/reply";
const ENVIRONMENT = ["PYTHONHOME=/", `PYTHONPATH=${LIBRARY}`, "PYTHONUTF8=1", "PYTHONDONTWRITEBYTECODE=1"];
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
const nothing = () => 0;

export class System {
  /** The instance's exports. */
  c: any;
  /** The end of what the runtime itself wrote to standard error. */
  complaints = "";
  readonly #files = new Map<number, { data: Uint8Array; offset: number }>();
  #reply: Uint8Array = new Uint8Array();

  constructor(
    private readonly library: Uint8Array,
    private readonly call: Call,
    private readonly memoryCap: number,
  ) {}

  get bytes(): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.c.memory.buffer);
  }

  get view(): DataView {
    return new DataView(this.c.memory.buffer);
  }

  newString(text: string): number {
    return this.#setString(this.c.malloc(text.length + 1), text);
  }

  /** Any other system call fails, and any other function stops the program. */
  imports(wanted: WebAssembly.ModuleImportDescriptor[]): WebAssembly.Imports {
    const given: WebAssembly.ModuleImports = { ...this.#process(), ...this.#clocks(), ...this.#fileCalls() };
    const imports: WebAssembly.Imports = {};
    const unresolved = new WebAssembly.Global({ value: "i32", mutable: true });
    for (const { module, name, kind } of wanted) {
      const refuse = () => {
        if (module !== "env") return ENOSYS;
        if (name.startsWith("__syscall_")) return -ENOSYS;
        if (/^_(maybe|try)_/.test(name)) return null; // Pyodide's hooks, which then go on to the system call
        throw new Error(this.complaints.trim() || `${name} is not available`);
      };
      (imports[module] ??= {})[name] = kind === "global" ? unresolved : (given[name] ?? refuse);
    }
    return imports;
  }

  #setString(pointer: number, text: string): number {
    this.bytes.set(encoder.encode(`${text}\0`), pointer);
    return pointer;
  }

  #setInts(pointer: number, ...values: number[]): number {
    new Int32Array(this.c.memory.buffer, pointer, values.length).set(values);
    return 0;
  }

  #setLong(pointer: number, value: number): number {
    this.view.setBigInt64(pointer, BigInt(Math.round(value)), true);
    return 0;
  }

  #process() {
    const cap = Math.min(this.memoryCap, MOST_MEMORY);
    return {
      emscripten_resize_heap: (wanted: number) => {
        if (wanted >>> 0 > cap) return false;
        const size = this.bytes.length;
        this.c.memory.grow(Math.ceil((Math.min(Math.max(wanted, size * 1.25), cap) - size) / PAGE));
        return true;
      },
      emscripten_get_heap_max: () => cap,
      environ_sizes_get: (count: number, size: number) => this.#setInts(count, ENVIRONMENT.length) || this.#setInts(size, ENVIRONMENT.join().length + 1),
      environ_get: (pointers: number, text: number) => {
        for (const [index, entry] of ENVIRONMENT.entries()) {
          this.#setInts(pointers + 4 * index, this.#setString(text, entry));
          text += entry.length + 1;
        }
        return 0;
      },
      random_get: (pointer: number, size: number) => {
        for (let at = 0; at < size; at += PAGE) crypto.getRandomValues(this.bytes.subarray(pointer + at, pointer + Math.min(size, at + PAGE)));
        return 0;
      },
      _PyEM_TrampolineCall_JS: (target: number, ...args: number[]) => this.c.__indirect_function_table.get(target)(...args),
      _Py_emscripten_runtime: () => this.newString("pybash"),
      _Py_CheckEmscriptenSignals_Helper: nothing,
      _emscripten_get_progname: (pointer: number) => this.#setString(pointer, ""),
      emscripten_asm_const_int: nothing,
      __hiwire_deduplicate_new: () => null, // a constructor of the bridge to JavaScript, which is never used
      getaddrinfo: () => -2, // EAI_NONAME
      _emscripten_lookup_name: nothing,
    };
  }

  #clocks() {
    /** Fills in a `struct tm`, in UTC. */
    const setTime = (seconds: bigint, pointer: number) => {
      const date = new Date(Number(seconds) * 1000);
      const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()];
      const dayOfYear = (+date - new Date(date).setUTCMonth(0, 1)) / 864e5;
      const clock = [date.getUTCSeconds(), date.getUTCMinutes(), date.getUTCHours()];
      return this.#setInts(pointer, ...clock, day, month, year - 1900, date.getUTCDay(), dayOfYear, 0, 0);
    };
    const makeTime = (pointer: number) => {
      const [second, minute, hour, day, month, year] = new Int32Array(this.c.memory.buffer, pointer, 6);
      const midnight = new Date(0).setUTCFullYear(year + 1900, month, day);
      if (Number.isNaN(midnight)) return -1n;
      const seconds = BigInt(midnight / 1000 + hour * 3600 + minute * 60 + second);
      setTime(seconds, pointer);
      return seconds;
    };
    return {
      emscripten_date_now: () => Date.now(),
      emscripten_get_now: () => performance.now(),
      clock_time_get: (clock: number, _: bigint, pointer: number) => this.#setLong(pointer, 1e6 * (clock ? performance.now() : Date.now())),
      clock_res_get: (_: number, pointer: number) => this.#setLong(pointer, 1e6),
      _tzset_js: (_offset: number, _daylight: number, ...names: number[]) => names.forEach((name) => this.#setString(name, "UTC")),
      _gmtime_js: setTime,
      _localtime_js: setTime,
      _mktime_js: makeTime,
      _timegm_js: makeTime,
    };
  }

  /** A request is written to `BRIDGE`, and its reply read as a file. The only other file is the library. */
  #fileCalls() {
    const files = this.#files;
    const find = (pointer: number) => {
      const path = decoder.decode(this.bytes.subarray(pointer, this.bytes.indexOf(0, pointer)));
      return path === LIBRARY ? this.library : path === REPLY ? this.#reply : undefined;
    };
    const stat = (data: Uint8Array | undefined, pointer: number) => {
      if (!data) return -ENOENT;
      this.bytes.fill(0, pointer, pointer + 96);
      return this.#setInts(pointer + 4, 0o100444, 1, 0, 0, 0, data.length, 0, PAGE);
    };
    const firstBuffer = (vectors: number, count: number) => {
      const pairs = new Uint32Array(this.c.memory.buffer, vectors, 2 * count);
      const at = Math.max(0, pairs.findIndex((size, index) => index % 2 === 1 && size > 0) - 1);
      return this.bytes.subarray(pairs[at], pairs[at] + pairs[at + 1]);
    };
    return {
      __syscall_getcwd: (pointer: number) => (this.#setString(pointer, "/"), 2),
      __syscall_stat64: (path: number, pointer: number) => stat(find(path), pointer),
      __syscall_fstat64: (fd: number, pointer: number) => (files.has(fd) ? stat(files.get(fd)!.data, pointer) : -EBADF),
      __syscall_fcntl64: (fd: number) => (files.has(fd) ? 0 : -EBADF),
      __syscall_openat: (_: number, path: number) => {
        const data = find(path);
        let fd = BRIDGE + 1;
        while (files.has(fd)) fd++;
        if (!data || fd > 64) return data ? -EMFILE : -ENOENT;
        files.set(fd, { data, offset: 0 });
        return fd;
      },
      fd_close: (fd: number) => (files.delete(fd) ? 0 : EBADF),
      fd_seek: (fd: number, distance: bigint, whence: number, result: number) => {
        const file = files.get(fd);
        if (!file) return EBADF;
        const offset = [0, file.offset, file.data.length][whence] + Number(distance);
        return offset >= 0 ? this.#setLong(result, (file.offset = offset)) : EINVAL;
      },
      fd_read: (fd: number, vectors: number, count: number, result: number) => {
        const [file, buffer] = [files.get(fd), firstBuffer(vectors, count)];
        if (!file) return EBADF;
        const data = file.data.subarray(file.offset, file.offset + buffer.length);
        buffer.set(data);
        file.offset += data.length;
        return this.#setInts(result, data.length);
      },
      fd_write: waitingImport((fd: number, vectors: number, count: number, result: number) => {
        const data = firstBuffer(vectors, count);
        this.#setInts(result, data.length);
        if (fd === BRIDGE) return after(this.call(data), (reply) => ((this.#reply = reply), 0));
        if (fd !== STDERR) return EBADF;
        this.complaints = (this.complaints + decoder.decode(data.subarray(-2000))).slice(-2000);
        return 0;
      }),
    };
  }
}
