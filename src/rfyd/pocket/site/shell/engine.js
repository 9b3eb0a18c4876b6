// The shell's handle on Python. After any trouble it starts Python afresh, which then knows only what is stored.

import { $ } from "./cover.js";
import { ROOT } from "./paths.js";

const MOST_TRIES = 3;
const REFUSALS = {
  QuotaExceededError: "Not saved: this device has no room left for rfyd. Your text is still here. Free some space, then try again.",
  Crash: "Not saved: that was too much for this browser, and rfyd had to start again. Your text is still here.",
};
const LOST = "Not saved: rfyd lost touch with this browser's storage. Your text is still here. Try again, or reload the page.";

export class Engine {
  /** "starting", "ready" or "failed". */
  state;
  #failed;
  #worker;
  #waiting = [];
  #busy = false;

  /** `failed` is told when Python cannot start. */
  constructor(failed) {
    this.#failed = failed;
    this.#start();
  }

  #start() {
    this.#worker?.terminate();
    this.#worker = new Worker(`${ROOT}shell/worker.js`, { type: "module" });
    this.#show("starting");
    this.ready = this.#nextMessage();
    this.ready.then(
      () => this.#show("ready"),
      (error) => {
        this.#show("failed");
        this.#failed(error);
      },
    );
  }

  #show(state) {
    this.state = document.documentElement.dataset.python = state;
    $("#waking").hidden = state !== "starting";
  }

  #nextMessage() {
    return new Promise((resolve, reject) => {
      this.#worker.onmessage = ({ data }) => (data.error ? reject(data.error) : resolve(data.answer));
      this.#worker.onerror = (event) => reject({ message: event.message ?? "SyntaxError: the worker did not load." });
    });
  }

  /** The answer to a request, in its turn. */
  ask(request) {
    return new Promise((resolve) => {
      this.#waiting.push({ request, resolve });
      if (!this.#busy) this.#work();
    });
  }

  /** Writes go first, in order. Of the reads, the newest is the one that the player is waiting for. */
  async #work() {
    this.#busy = true;
    while (this.#waiting.length) {
      await this.ready.catch(() => {});
      const write = this.#waiting.findIndex((each) => each.request.method !== "GET");
      const { request, resolve } = write < 0 ? this.#waiting.pop() : this.#waiting.splice(write, 1)[0];
      resolve(await this.#ask(request, MOST_TRIES));
    }
    this.#busy = false;
  }

  async #ask(request, tries) {
    try {
      await this.ready;
      this.#worker.postMessage(request);
      return await this.#nextMessage();
    } catch (error) {
      console.error(error.message);
      if (this.state !== "failed") this.#start();
      // Nothing of an overtaken request was stored, so it is safe to make again.
      if (error.name === "Overtaken" && tries > 1) return this.#ask(request, tries - 1);
      return refusal(error);
    }
  }
}

function refusal({ name, message }) {
  // With no reply, the page keeps the move's id and asks later what became of it.
  const reply = name === "Unconfirmed" ? "" : JSON.stringify({ ok: false, kind: "storage", error: REFUSALS[name] ?? LOST });
  return { status: 507, headers: [["content-type", "application/json"]], body: new TextEncoder().encode(reply), trouble: message };
}
