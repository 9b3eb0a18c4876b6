// The browser's own memory. It can be full or switched off, and play must go on regardless.

/** The action's result, or null if storage refused it. */
export function unlessRefused(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

/** A page on a plain-HTTP network has no crypto.randomUUID. */
export const newId = () => [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");

export const recall = (key) => unlessRefused(() => localStorage.getItem(`rfyd:${key}`));

/** Whether it was stored. A blank value forgets the key. */
export function remember(key, value) {
  return unlessRefused(() => (value ? localStorage.setItem(`rfyd:${key}`, value) : localStorage.removeItem(`rfyd:${key}`))) !== null;
}

/** The stored keys that start with `prefix`. */
export const keysUnder = (prefix) => (unlessRefused(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(`rfyd:${prefix}`)).map((key) => key.slice(5));

/** Objects with an `id`, shared by all tabs. Each has a key of its own, so no tab overwrites another's. */
export class Records extends EventTarget {
  constructor(kind) {
    super();
    this.prefix = `${kind}:`;
    this.held = new Map();
    for (const key of keysUnder(this.prefix)) this.load(key);
    addEventListener("storage", ({ key }) => key?.startsWith(`rfyd:${this.prefix}`) && this.reload([key.slice(5)]));
    // A page that Back brings out of the browser's cache has missed those events.
    addEventListener("pageshow", ({ persisted }) => persisted && this.reload([...keysUnder(this.prefix), ...this.all().map(({ id }) => this.prefix + id)]));
  }

  load(key) {
    const record = unlessRefused(() => JSON.parse(recall(key)));
    if (record?.id) this.held.set(record.id, record);
    else this.held.delete(key.slice(this.prefix.length));
  }

  reload(keys) {
    for (const key of keys) this.load(key);
    this.dispatchEvent(new Event("change"));
  }

  /** Oldest first. */
  all() {
    return [...this.held.values()].sort((one, other) => one.at - other.at);
  }

  get(id) {
    return this.held.get(id);
  }

  /** False if the browser refused it. A `fleeting` record is held by this page alone. */
  put(record) {
    this.held.set(record.id, record);
    return record.fleeting || remember(this.prefix + record.id, JSON.stringify(record));
  }

  drop(id) {
    this.held.delete(id);
    remember(this.prefix + id, null);
  }
}
