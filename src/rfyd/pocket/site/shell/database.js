// The library's files in IndexedDB, as blocks.
//
// Tabs take no lock, since a frozen one would keep it. Each commit claims the next number instead, and fails whole if
// another tab has taken it. Each transaction is handed over in one go, so that a tab frozen just then holds up nobody.

import { STORAGE } from "./paths.js";

export const BLOCK = 16384;
const PATIENCE_MS = 30000; // a connection that iOS has dropped may never answer

/** Another tab has changed the library since this one looked. */
export class Overtaken extends Error {
  name = "Overtaken";
}

/** A commit failed, and so did the check of whether it was stored anyway. */
class Unconfirmed extends Error {
  name = "Unconfirmed";
}

function settled(start) {
  let timer;
  return new Promise((resolve, reject) => {
    timer = setTimeout(() => reject(new Error("The browser's storage did not answer.")), PATIENCE_MS);
    start(resolve, (error) => reject(error ?? new Error("The browser's storage gave up.")));
  }).finally(() => clearTimeout(timer));
}

export function openDatabase() {
  return settled((resolve, reject) => {
    const request = indexedDB.open(STORAGE);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("files", { keyPath: "id" }); // each with its path, size, time and stamp
      request.result.createObjectStore("blocks"); // by [id, index]
      request.result.createObjectStore("commits"); // by number, each with its writer's token
    };
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

const blocksFrom = (id, first) => IDBKeyRange.bound([id, first], [id, Infinity]);
const lastCommit = ({ commits }) => commits.openKeyCursor(null, "prev");

export class Database {
  #connection = null;

  /** `fill` makes every request, and returns those whose results are wanted. A lost connection is opened again, once. */
  async #transact(mode, fill, retry = true) {
    try {
      this.#connection ??= await openDatabase();
      const names = ["files", "blocks", "commits"];
      const transaction = this.#connection.transaction(names, mode, { durability: "strict" });
      return await settled((resolve, reject) => {
        transaction.onabort = () => reject(transaction.error);
        try {
          const wanted = fill(Object.fromEntries(names.map((name) => [name, transaction.objectStore(name)])));
          transaction.oncomplete = () => resolve(wanted.map((request) => request.result));
        } catch (error) {
          reject(error);
          return transaction.abort(); // or the requests made so far would be stored
        }
        transaction.commit();
      });
    } catch (error) {
      if (["ConstraintError", "QuotaExceededError"].includes(error.name)) throw error;
      this.#connection?.close();
      this.#connection = null;
      if (retry) return this.#transact(mode, fill, false);
      throw error;
    }
  }

  async lastCommit() {
    const [last] = await this.#transact("readonly", (stores) => [lastCommit(stores)]);
    return last?.key ?? 0;
  }

  async listing() {
    const [last, files] = await this.#transact("readonly", (stores) => [lastCommit(stores), stores.files.getAll()]);
    return { commit: last?.key ?? 0, files };
  }

  /** The file as it is now, and its first blocks. */
  read(id, most) {
    return this.#transact("readonly", ({ files, blocks }) => [files.get(id), blocks.getAll(blocksFrom(id, 0), most)]);
  }

  async readWhole({ id }) {
    const [file, blocks] = await this.read(id);
    return new Blob(blocks).slice(0, file.size, "application/octet-stream");
  }

  /** All or nothing, and on the disk when it returns. Each of `changed` has a `file`, and its new `blocks` by index. */
  async commit(number, changed, removed) {
    const token = crypto.getRandomValues(new Uint32Array(1))[0];
    try {
      await this.#transact("readwrite", (stores) => {
        stores.commits.add(token, number);
        for (const id of removed) {
          stores.files.delete(id);
          stores.blocks.delete(blocksFrom(id, 0));
        }
        for (const { file, blocks, shrunk } of changed) {
          stores.files.put(file);
          if (shrunk) stores.blocks.delete(blocksFrom(file.id, Math.ceil(file.size / BLOCK)));
          for (const [index, block] of blocks) stores.blocks.put(block, [file.id, index]);
        }
        return [];
      });
    } catch (error) {
      if (error.name === "QuotaExceededError") throw error;
      // The number may be taken by this very commit, if only the news of it was lost.
      const [taken] = await this.#transact("readonly", ({ commits }) => [commits.get(number)]).catch(() => {
        throw new Unconfirmed(error.message);
      });
      if (taken !== token) throw taken === undefined ? error : new Overtaken();
    }
  }
}
