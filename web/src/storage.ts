/** Any place that keeps files, for `OverlayFs`. pybash/browser/filesystems.py stands in for it in the shell. */

import { type FileContent, toBytes } from "./encoding.js";

/** One name in a directory. */
export interface StorageEntry {
  name: string;
  /** By default "file". */
  kind?: "file" | "directory" | "symlink";
  /** In bytes. A file must have it. */
  size?: number;
  mtime?: Date;
  mode?: number;
  target?: string;
}

/** Paths are relative, and "" is the root. Scripts see a thrown error's `code`, such as "EACCES", and never its text. */
export interface Storage {
  list(path: string): Iterable<StorageEntry> | Promise<Iterable<StorageEntry>>;
  /** The bytes from `start` up to `end`. */
  read(path: string, start: number, end: number): FileContent | Promise<FileContent>;
  /** For `apply`: make or replace a file or link, or make a directory, whose parent exists. */
  write?(path: string, entry: StorageEntry, data: Uint8Array): unknown;
  /** For `apply`: remove a file, a link or an empty directory. */
  remove?(path: string): unknown;
}

type Row = [name: string, kind: StorageEntry["kind"], size: number, mtime: number, mode: number | undefined, target: string];

function row({ name, kind = "file", size, mtime, mode, target = "" }: StorageEntry): Row {
  if (kind === "file" && !Number.isSafeInteger(size)) throw new TypeError(`the file ${name} has no size`);
  if (!["file", "directory", "symlink"].includes(kind)) throw new TypeError(`${name} cannot be of the kind ${kind}`);
  return [String(name), kind, size ?? 0, mtime?.getTime() ?? 0, mode && mode & 0o7777, target];
}

export function storageSettings(storage: Storage) {
  if (!storage?.list || !storage.read) throw new TypeError("`root` is a directory, or storage with `list` and `read`");
  async function write(path: string, [name, kind, size, mtime, mode, target]: Row, data: Uint8Array) {
    await storage.write!(path, { name, kind, size, mtime: new Date(mtime), mode, target }, data);
  }
  return {
    list: async (path: string) => Array.from(await storage.list(path), row),
    read: async (path: string, start: number, end: number) => toBytes(await storage.read(path, start, end)),
    write: storage.write && write,
    remove: storage.remove && (async (path: string) => void (await storage.remove!(path))),
  };
}
