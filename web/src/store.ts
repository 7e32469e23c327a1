/** Keeps one snapshot for each name in IndexedDB. */

const DATABASE = "pybash";
const TABLE = "snapshots";
/** A page that is being reloaded takes a moment to let go of its lock. */
const LOCK_WAIT_MS = 2000;

async function transact<Value>(mode: IDBTransactionMode, act: (table: IDBObjectStore) => IDBRequest<Value>) {
  const opening = indexedDB.open(DATABASE, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
  const database = await new Promise<IDBDatabase>((resolve, reject) => {
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  return new Promise<Value>((resolve, reject) => {
    const transaction = database.transaction(TABLE, mode);
    const request = act(transaction.objectStore(TABLE));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}

export class Store {
  #saving: Promise<unknown> = Promise.resolve();
  #next?: Promise<void>;

  private constructor(
    readonly name: string,
    readonly unlock: () => void,
  ) {}

  /** One shell at a time may hold a name, since two would overwrite each other's files. */
  static async open(name: string): Promise<Store> {
    if (!globalThis.indexedDB || !navigator.locks) throw new Error("`persist` needs a browser, on HTTPS or localhost");
    return new Promise((resolve, reject) => {
      const hold = () => new Promise<void>((unlock) => resolve(new Store(name, unlock)));
      navigator.locks
        .request(`${DATABASE}:${name}`, { signal: AbortSignal.timeout(LOCK_WAIT_MS) }, hold)
        .catch((cause) => reject(new Error(`the saved shell "${name}" is in use, perhaps in another tab`, { cause })));
    });
  }

  load(): Promise<object | undefined> {
    return transact("readonly", (table) => table.get(this.name));
  }

  /** Settles when a snapshot that was taken after this call is stored. Calls that arrive together share one. */
  save(take: () => Promise<object | undefined>): Promise<void> {
    this.#next ??= this.#saving.then(async () => {
      this.#next = undefined;
      const snapshot = await take();
      if (snapshot) await transact("readwrite", (table) => table.put(snapshot, this.name));
    });
    this.#saving = this.#next.catch(() => {});
    return this.#next;
  }

  async close(): Promise<void> {
    await this.#saving;
    this.unlock();
  }
}

/** Deletes what `persist: name` has kept. */
export async function forget(name: string): Promise<void> {
  const store = await Store.open(name);
  await transact("readwrite", (table) => table.delete(name)).finally(() => store.close());
}
