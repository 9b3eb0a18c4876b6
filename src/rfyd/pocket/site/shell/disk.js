// The library's folder as Python sees it. Blocks are read from the database when they are needed, and a few stay in
// memory. Writes stay in memory until `commit` stores them all at once.

import { BLOCK, Database, Overtaken } from "./database.js";
import { ROOT } from "./paths.js";

const READ_AHEAD = 32; // blocks
const GLANCE = 24; // so many reads of a file fetch one block each, since a cover needs no more
const CACHED = 768; // blocks, which is 12 MB
const EIO = 29; // in Emscripten
const blocksIn = (size) => Math.ceil(size / BLOCK);

export class Disk {
  /** Why a read failed. Python may have taken that for damage, so nothing that it has done since counts. */
  failure = null;
  #database = new Database();
  #commit = -1;
  #stored = new Map(); // each file as the database has it, by id
  #cache = new Map(); // stored blocks, oldest first
  #lastId = 0;

  /** `fs` is Emscripten's file system. */
  constructor(fs, folder) {
    Object.assign(this, { fs, folder });
    fs.mkdir(folder);
    this.#mount();
  }

  /** Takes in the stored library, at first and after another tab has changed it. Whether there was news. */
  async refresh() {
    if ((await this.#database.lastCommit()) === this.#commit) return false;
    const { commit, files } = await this.#database.listing();
    this.fs.unmount(this.folder);
    this.#mount();
    this.#cache.clear();
    this.#commit = commit;
    this.#stored = new Map(files.map((file) => [file.id, file]));
    for (const { id, path, size, time } of files) {
      this.fs.mkdirTree(`${this.folder}/${path}`.replace(/\/[^/]*$/, ""));
      Object.assign(this.fs.create(`${this.folder}/${path}`, 0o666), { fileId: id, usedBytes: size, mtime: time, ctime: time });
    }
    this.#lastId = files.reduce((most, { id }) => Math.max(most, id), this.#lastId);
    return true;
  }

  /** Reads ahead the campaign that was played last, since its first move checks all of it. */
  async warm() {
    const [last] = [...this.#stored.values()].filter(({ path }) => path.startsWith("campaigns/")).sort((a, b) => b.stamp - a.stamp);
    const [file, blocks] = last ? await this.#database.read(last.id, CACHED) : [];
    if (file && file.stamp === last.stamp) blocks.forEach((block, index) => this.#remember(file.id, index, block));
  }

  /** Whether there was anything to store. If it throws, the changes wait for the next commit. */
  async commit() {
    const number = this.#commit + 1;
    const removed = new Set(this.#stored.keys());
    const changed = [];
    for (const [path, node] of this.#files(this.root, "")) {
      const old = this.#stored.get(node.fileId);
      removed.delete(node.fileId);
      if (old?.path === path && old.time === node.mtime && old.size === node.usedBytes && !node.written.size) continue;
      const file = { id: node.fileId, path, size: node.usedBytes, time: node.mtime, stamp: number };
      changed.push({ file, blocks: node.written, shrunk: file.size < old?.size });
    }
    if (!changed.length && !removed.size) return false;
    await this.#database.commit(number, changed, removed);
    this.#commit = number;
    for (const id of removed) this.#stored.delete(id);
    for (const { file, blocks } of changed) {
      this.#stored.set(file.id, file);
      for (const [index, block] of blocks) this.#remember(file.id, index, block);
      blocks.clear();
    }
    return true;
  }

  *#files(folder, path) {
    for (const [name, node] of Object.entries(folder.contents)) {
      if (node.written) yield [path + name, node];
      else yield* this.#files(node, `${path}${name}/`);
    }
  }

  /** Folders and names are Emscripten's own, in memory. Only a file's bytes are handled here. */
  #mount() {
    const { MEMFS } = this.fs.filesystems;
    const adopt = (node) => {
      if (this.fs.isDir(node.mode)) {
        node.contents = Object.create(null);
        node.node_ops = { ...node.node_ops, mknod: (...what) => adopt(MEMFS.createNode(...what)) };
        return node;
      }
      Object.assign(node, { fileId: ++this.#lastId, written: new Map(), loads: 0 });
      node.node_ops = {
        getattr: () => ({ ...MEMFS.node_ops.getattr(node), ino: node.fileId }),
        setattr: (_, { size, ...rest }) => {
          MEMFS.node_ops.setattr(node, rest);
          if (size !== undefined) this.#resize(node, size);
        },
      };
      node.stream_ops = {
        llseek: MEMFS.stream_ops.llseek,
        read: (_, ...where) => this.#read(node, ...where),
        write: (_, ...where) => this.#write(node, ...where),
      };
      return node;
    };
    this.root = adopt(this.fs.mount(MEMFS, {}, this.folder));
  }

  #read(node, memory, offset, length, position) {
    const count = Math.max(0, Math.min(length, node.usedBytes - position));
    eachBlock(position, count, (index, start, end, done) => memory.set(this.#block(node, index).subarray(start, end), offset + done));
    return count;
  }

  #write(node, memory, offset, length, position) {
    this.#resize(node, Math.max(node.usedBytes, position + length));
    eachBlock(position, length, (index, start, end, done) => {
      this.#writable(node, index).set(memory.subarray(offset + done, offset + done + end - start), start);
    });
    return length;
  }

  /** A file has every block up to its end, and only zeros past it. */
  #resize(node, size) {
    const [had, needs] = [blocksIn(node.usedBytes), blocksIn(size)];
    if (size < node.usedBytes && size % BLOCK) this.#writable(node, needs - 1).fill(0, size % BLOCK);
    for (let index = needs; index < had; index++) node.written.delete(index);
    for (let index = had; index < needs; index++) node.written.set(index, new Uint8Array(BLOCK));
    node.usedBytes = size;
    // rfyd tells a changed file by its time, and a browser's clock is too coarse for that.
    node.mtime = node.ctime = Math.max(Date.now(), node.mtime + 1);
  }

  #writable(node, index) {
    if (!node.written.has(index)) node.written.set(index, this.#block(node, index).slice());
    return node.written.get(index);
  }

  #block(node, index) {
    return node.written.get(index) ?? this.#cache.get(`${node.fileId}:${index}`) ?? this.#load(node.fileId, index, ++node.loads > GLANCE ? READ_AHEAD : 1);
  }

  #load(id, index, count) {
    const first = index - (index % count);
    try {
      const request = new XMLHttpRequest(); // the one way for a worker to wait; the service worker answers it
      request.open("GET", `${ROOT}~blocks?of=${JSON.stringify([id, this.#stored.get(id).stamp, first, first + count - 1])}`, false);
      request.responseType = "arraybuffer";
      request.send();
      if (request.status === 409) throw new Overtaken();
      if (request.status !== 200) throw new Error("The browser's storage could not be read.");
      const blockAt = (at) => new Uint8Array(request.response, (at - first) * BLOCK, BLOCK);
      for (let at = first; at < first + request.response.byteLength / BLOCK; at++) this.#remember(id, at, blockAt(at));
      return blockAt(index);
    } catch (error) {
      this.failure ??= error;
      throw new this.fs.ErrnoError(EIO);
    }
  }

  #remember(id, index, block) {
    this.#cache.delete(`${id}:${index}`);
    this.#cache.set(`${id}:${index}`, block);
    if (this.#cache.size > CACHED) this.#cache.delete(this.#cache.keys().next().value);
  }
}

/** Visits the part of each block that a stretch of a file covers, with the number of bytes that came before it. */
function eachBlock(position, length, visit) {
  for (let done = 0; done < length; ) {
    const start = (position + done) % BLOCK;
    const end = Math.min(BLOCK, start + length - done);
    visit(Math.floor((position + done) / BLOCK), start, end, done);
    done += end - start;
  }
}
