/** The filesystems for the `fs` option, named as in just-bash. pybash/browser/filesystems.py is their other half. */

import { type FileContent, toBytes } from "./encoding.js";
import { type EncodingOption, encodingOf, fileSettings, FileSystem, type InitialFile } from "./files.js";
import { PACKAGE, Runtime } from "./runtime.js";
import { type Storage, storageSettings } from "./storage.js";
import { refuseOthers } from "./unknown.js";
import { reference } from "./wire.js";

type Metadata = { mode?: number; mtime?: Date };

/** A filesystem in the worker. A method that returns nothing takes effect in order, and the next call reports its failure. */
export abstract class Volume extends FileSystem {
  /** @internal */
  readonly runtime = Runtime.shared;
  /** @internal */
  readonly number = this.runtime.numberFor(this);
  readonly #created: Promise<unknown>;
  #queued?: Promise<unknown>;

  /** @internal */
  constructor(kind: string, args: unknown[], part?: Volume) {
    const operate = <Value>(...request: unknown[]): Promise<Value> => this.call("file", ...request);
    super(operate, operate, "/");
    this.#created = after(part?.ready, this.runtime.call(PACKAGE, "create_filesystem", this.number, kind, ...args));
  }

  /** Settles when all that was asked so far is done. Every async method, and a shell, waits for it anyway. */
  get ready(): Promise<void> {
    const queued = this.#queued;
    return after(this.#created, queued).finally(() => {
      if (this.#queued === queued) this.#queued = undefined;
    });
  }

  /** @internal */
  protected async call<Value>(method: string, ...args: unknown[]): Promise<Value> {
    await this.ready;
    return this.runtime.call(this.number, method, ...args);
  }

  /** @internal */
  protected queue(method: string, args: unknown[], part?: Volume): void {
    this.#queued = after(this.#queued, part?.ready, this.runtime.call(this.number, method, ...args));
  }

  /** @internal */
  protected install(files: Record<string, InitialFile>): void {
    this.queue("install", [fileSettings(files)]);
  }

  writeFileSync(path: string, content: FileContent, options?: EncodingOption, metadata?: Metadata): void {
    this.install({ [path]: { ...metadata, content: toBytes(content, encodingOf(options)) } });
  }

  writeFileLazy(path: string, provide: () => FileContent | Promise<FileContent>): void {
    this.install({ [path]: provide });
  }

  mkdirSync(path: string, { recursive = false } = {}): void {
    this.queue("file", [recursive ? "makedirs" : "mkdir", this.resolvePath("/", path)]);
  }
}

/** Rejects as the first of the steps does, since it is the cause of the others' failure. Nobody has to await it. */
function after(...steps: unknown[]): Promise<void> {
  const all = Promise.allSettled(steps).then((outcomes) => {
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  });
  all.catch(() => {});
  return all;
}

/** @internal */
export function referenceTo(fs: Volume, runtime: Runtime) {
  if (!(fs instanceof Volume)) throw new TypeError("`fs` must be one of pybash's filesystems; for your own, see OverlayFs");
  if (fs.runtime !== runtime) throw new Error("this filesystem was lost when the pybash runtime failed");
  return reference(fs.number);
}

export class InMemoryFs extends Volume {
  constructor(files?: Record<string, InitialFile>, options = {}) {
    refuseOthers(options);
    super("memory", []);
    if (files) this.install(files);
  }
}

export interface ReadWriteFsOptions {
  root: string;
  /** Changes nothing: links are followed inside the sandbox, where none leads to the rest of the disk. */
  allowSymlinks?: boolean;
}

/** A real directory, written through. It needs Node. */
export class ReadWriteFs extends Volume {
  constructor({ root, allowSymlinks, ...others }: ReadWriteFsOptions) {
    refuseOthers(others);
    if (typeof root !== "string") throw new TypeError("`root` must be the path of a directory");
    super("disk", [root]);
  }
}

export interface OverlayFsOptions extends Omit<ReadWriteFsOptions, "root"> {
  /** A real directory, on Node, or your own storage. */
  root: string | Storage;
  /** Where the root appears. By default /home/user/project or, in a `MountableFs`, right at its mount point. */
  mountPoint?: string;
  readOnly?: boolean;
}

export interface Change {
  /** From the overlay's root, starting with a slash. */
  path: string;
  kind: "added" | "modified" | "deleted";
  isDirectory: boolean;
}

/** Reads `root` only where a script looks, and keeps changes in memory until `apply`. */
export class OverlayFs extends Volume {
  readonly #mountPoint: string;

  constructor({ root, mountPoint, readOnly = false, allowSymlinks, ...others }: OverlayFsOptions) {
    refuseOthers(others);
    super("overlay", [typeof root === "string" ? root : storageSettings(root), mountPoint, readOnly]);
    this.#mountPoint = this.resolvePath("/", mountPoint ?? "/home/user/project");
  }

  getMountPoint(): string {
    return this.#mountPoint;
  }

  changes(): Promise<Change[]> {
    return this.call("changes");
  }

  /** The changes as a unified diff. */
  diff(): Promise<string> {
    return this.call("diff");
  }

  /** Writes the changes to `root`. */
  apply(): Promise<void> {
    return this.call("apply");
  }

  discard(): Promise<void> {
    return this.call("discard");
  }
}

export interface MountConfig {
  mountPoint: string;
  filesystem: Volume;
}

export interface MountableFsOptions {
  base?: Volume;
  mounts?: MountConfig[];
}

export class MountableFs extends Volume {
  readonly #mounts = new Map<string, Volume>();

  constructor({ base, mounts = [], ...others }: MountableFsOptions = {}) {
    refuseOthers(others);
    super("mounts", [base && referenceTo(base, Runtime.shared)], base);
    for (const { mountPoint, filesystem } of mounts) this.mount(mountPoint, filesystem);
  }

  mount(mountPoint: string, filesystem: Volume): void {
    const path = this.resolvePath("/", mountPoint);
    if (path === "/" || this.#mounts.has(path)) throw new Error(`a filesystem is mounted at ${path} already`);
    this.queue("mount", [path, referenceTo(filesystem, this.runtime)], filesystem);
    this.#mounts.set(path, filesystem);
  }

  unmount(mountPoint: string): void {
    const path = this.resolvePath("/", mountPoint);
    if (!this.#mounts.delete(path)) throw new Error(`no filesystem is mounted at ${path}`);
    this.queue("unmount", [path]);
  }

  getMounts(): MountConfig[] {
    return Array.from(this.#mounts, ([mountPoint, filesystem]) => ({ mountPoint, filesystem }));
  }

  isMountPoint(path: string): boolean {
    return this.#mounts.has(this.resolvePath("/", path));
  }
}
