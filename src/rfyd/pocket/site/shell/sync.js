// When to sync, and what the pages hear of it.

import { keepOnlyPasswordsOf, keepPassword } from "./passwords.js";
import { STORAGE } from "./paths.js";
import { askPython, encoded, endJobs, jsonOf, runJob } from "./sync-run.js";

const SOON_MS = 2000; // after a move, so that a few in a row go as one
const POLL_MS = 30000;
const AFTER_FAULT_MS = 600000; // each fault may restart Python
const PAGE_WAITS_MS = 30000; // a page gives up on a write soon after this
const SYNC_ROUTE = /\/(?:library|campaigns\/[^/]+)\/sync(?:\/(\w+))?$/;
const STILL_GOING = { ok: true, text: "That is taking a while. rfyd goes on with it, so keep it open." };

export class Sync {
  #engine;
  #tell;
  #tabs = new BroadcastChannel(`${STORAGE} sync`);
  #hasPlace = true; // until Python has been asked
  #running = 0;
  #again = false;
  #hadFault = false;
  #timer;

  /** `tell` passes news to this tab's page: whether it is `outdated`, and any `text` for the player. */
  constructor(engine, tell) {
    this.#engine = engine;
    this.#tell = tell;
    this.#tabs.onmessage = ({ data }) => {
      this.#hasPlace = true;
      tell(data);
    };
    addEventListener("online", () => this.#syncIn(0));
    // A phone may put a hidden tab to sleep, so a move that waits goes now.
    document.addEventListener("visibilitychange", () => (!document.hidden || this.#again) && this.#syncIn(0));
    engine.ready.then(() => this.#syncIn(SOON_MS), () => {});
  }

  /** Sees Python's answer to each of a page's requests, and gives the one that the page gets. */
  async follow({ method, url }, answer) {
    if (method !== "POST") return answer;
    const [isSync, word] = new URL(url).pathname.match(SYNC_ROUTE) ?? [];
    if (isSync && answer.status === 422 && jsonOf(answer).job) {
      const reply = await this.#inTime(this.#forPlayer(jsonOf(answer)));
      return { ...answer, status: reply.ok ? 200 : 422, headers: [["content-type", "application/json"]], body: encoded(reply), changed: reply.stored };
    }
    if (word === "stop") await endJobs().then(() => this.#lookAtPlaces());
    if (this.#hasPlace && (isSync || answer.changed)) this.#syncIn(isSync ? 0 : SOON_MS);
    return answer;
  }

  async #inTime(work) {
    const reply = await Promise.race([work, new Promise((resolve) => setTimeout(resolve, PAGE_WAITS_MS, STILL_GOING))]);
    if (reply === STILL_GOING) work.then(({ text, error }) => this.#tell({ outdated: true, text: text ?? error }));
    return reply;
  }

  async #forPlayer({ job, password }) {
    this.#running++;
    let outcome = await runJob(this.#engine, job, password);
    try {
      if (password && (outcome.ok || outcome.stored)) keepPassword(job.address, password);
    } catch {
      outcome = { ...outcome, ok: false, error: "This browser has no room for the password. Free some space, then give it again." };
    }
    this.#running--;
    this.#tabs.postMessage({ outdated: outcome.stored });
    this.#syncIn(0);
    return outcome;
  }

  #syncIn(delay) {
    this.#again = true;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#sync(), delay);
  }

  async #sync() {
    if (this.#running || this.#engine.state === "failed") return;
    this.#running++;
    this.#again = false;
    const { ok, interrupted, error, stored } = (await this.#lookAtPlaces()) ? await runJob(this.#engine, { kind: "sync" }) : { ok: true };
    const isFault = !ok && !interrupted;
    if (isFault) await askPython(this.#engine, "POST", "fault", encoded(error));
    this.#running--;
    if (this.#hasPlace) this.#tell({ outdated: stored || isFault !== this.#hadFault });
    if (stored) this.#tabs.postMessage({ outdated: true });
    this.#hadFault = isFault;
    if (this.#again) return this.#syncIn(SOON_MS);
    if (this.#hasPlace) this.#timer = setTimeout(() => document.hidden || this.#sync(), isFault ? AFTER_FAULT_MS : POLL_MS);
  }

  /** Whether any is set. The password of one that is no longer set is forgotten. */
  async #lookAtPlaces() {
    const answer = await askPython(this.#engine, "GET", "places");
    if (answer.status !== 200) return this.#hasPlace;
    const { places } = jsonOf(answer);
    keepOnlyPasswordsOf(places);
    return (this.#hasPlace = places.length > 0);
  }
}
