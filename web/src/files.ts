/** `bash.fs`, and the `ctx.fs` of a custom command. pybash/browser/files.py does the work. */

import { type ByteString, type Encoding, type FileContent, toBytes, toText } from "./encoding.js";

interface Kind {
  isFile: boolean;
  isDirectory: boolean;
  isSymbolicLink: boolean;
}
export interface DirentEntry extends Kind {
  name: string;
}
export interface FsStat extends Kind {
  mode: number;
  size: number;
  mtime: Date;
}
/** A function is called when the file is first read, and never if it is written first. */
export type InitialFile =
  | FileContent
  | (() => FileContent | Promise<FileContent>)
  | { content: FileContent; mode?: number; mtime?: Date };

export function fileSettings(files: Record<string, InitialFile>) {
  return Object.entries(files).map(([path, file]) => {
    if (typeof file === "function") return [path, async () => toBytes(await file()), null, null];
    if (typeof file === "string" || file instanceof Uint8Array) return [path, toBytes(file), null, null];
    return [path, toBytes(file?.content), file.mode, file.mtime?.getTime()];
  });
}

export type EncodingOption = Encoding | { encoding?: Encoding | null } | null;
type Operate = <Value>(operation: string, ...args: unknown[]) => Promise<Value>;

export const encodingOf = (option?: EncodingOption) => (typeof option === "string" ? option : (option?.encoding ?? undefined));

/** A failure is an `Error` with a `code` such as "ENOENT". */
export class FileSystem {
  readonly #read: Operate;
  readonly #change: Operate;
  readonly #base: string;

  /** Relative paths start at `base`. */
  constructor(read: Operate, change: Operate, base: string) {
    this.#read = read;
    this.#change = change;
    this.#base = base;
  }

  #at(path: string): string {
    if (typeof path !== "string" || !path) throw new TypeError("a path must be a string that is not empty");
    return (path.startsWith("/") ? path : `${this.#base.replace(/\/$/, "")}/${path}`).replace(/(?<=[^/])\/+$/, "");
  }

  /** Joins and normalises, without looking at any file. */
  resolvePath(base: string, path: string): string {
    const names: string[] = [];
    for (const name of (path.startsWith("/") ? path : `${base}/${path}`).split("/")) {
      if (name === "..") names.pop();
      else if (name && name !== ".") names.push(name);
    }
    return `/${names.join("/")}`;
  }

  async readFileBuffer(path: string): Promise<Uint8Array> {
    return this.#read("read_bytes", this.#at(path));
  }
  async readFile(path: string, options?: EncodingOption): Promise<string> {
    return toText(await this.readFileBuffer(path), encodingOf(options));
  }
  async readFileBytes(path: string): Promise<ByteString> {
    return this.readFile(path, "latin1");
  }
  async exists(path: string): Promise<boolean> {
    return this.#read("exists", this.#at(path));
  }
  async readdir(path: string): Promise<string[]> {
    return this.#read("listdir", this.#at(path));
  }
  async readdirWithFileTypes(path: string): Promise<DirentEntry[]> {
    return this.#read("entries", this.#at(path));
  }
  async getAllPaths(): Promise<string[]> {
    return this.#read("tree", "/");
  }
  async readlink(path: string): Promise<string> {
    return this.#read("readlink", this.#at(path));
  }
  async realpath(path: string): Promise<string> {
    return this.#read("realpath", this.#at(path));
  }
  async stat(path: string): Promise<FsStat> {
    return this.#stat(path, true);
  }
  async lstat(path: string): Promise<FsStat> {
    return this.#stat(path, false);
  }
  async #stat(path: string, follow: boolean): Promise<FsStat> {
    const stat = await this.#read<FsStat>("stat", this.#at(path), follow);
    return { ...stat, mtime: new Date(stat.mtime) };
  }

  /** Makes the directories that lead to the file. */
  async writeFile(path: string, content: FileContent, options?: EncodingOption): Promise<void> {
    return this.#change("write_bytes", this.#at(path), toBytes(content, encodingOf(options)));
  }
  async appendFile(path: string, content: FileContent, options?: EncodingOption): Promise<void> {
    return this.#change("write_bytes", this.#at(path), toBytes(content, encodingOf(options)), true);
  }
  async mkdir(path: string, { recursive = false } = {}): Promise<void> {
    return this.#change(recursive ? "makedirs" : "mkdir", this.#at(path));
  }
  async rm(path: string, { recursive = false, force = false } = {}): Promise<void> {
    return this.#change("remove", this.#at(path), recursive, force);
  }
  async cp(source: string, path: string, { recursive = false } = {}): Promise<void> {
    return this.#change("copy", this.#at(source), this.#at(path), recursive);
  }
  async mv(source: string, path: string): Promise<void> {
    return this.#change("move", this.#at(source), this.#at(path));
  }
  async chmod(path: string, mode: number): Promise<void> {
    return this.#change("chmod", this.#at(path), mode);
  }
  async symlink(target: string, path: string): Promise<void> {
    return this.#change("symlink", target, this.#at(path));
  }
  async link(source: string, path: string): Promise<void> {
    return this.#change("link", this.#at(source), this.#at(path));
  }
  async utimes(path: string, atime: Date, mtime: Date): Promise<void> {
    return this.#change("utimes", this.#at(path), atime.getTime(), mtime.getTime());
  }
}
