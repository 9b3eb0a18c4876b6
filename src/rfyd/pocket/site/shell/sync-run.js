// Runs one job of syncing. Python says what to ask the server, and is free for play while the browser asks it.

import { passwordFor } from "./passwords.js";
import { APP, ROOT, STORAGE } from "./paths.js";

const LOCK = `${STORAGE} sync`;
const FROZEN_MS = 10000;
const MOST_TRIES = 3;
const INTERRUPTED = { ok: false, interrupted: true, error: "Something else in rfyd interrupted that. Try it again." };
const NOT_STORED = "This browser could not store it. If this device is full, free some space.";

export const jsonOf = ({ body }) => JSON.parse(new TextDecoder().decode(body));

export const askPython = (engine, method, route, body) => engine.ask({ method, url: `${location.origin}${APP}/sync-runs/${route}`, headers: {}, body });

export const encoded = (value) => new TextEncoder().encode(JSON.stringify(value));

/**
 * The outcome, as a reply for a page, with whether it `stored` anything. One tab runs a job at a time.
 * A job that the player asked for takes the turn at once, and may bring a `password` to try.
 */
export async function runJob(engine, job, password) {
  const carrier = new Worker(`${ROOT}shell/carrier.js`);
  const broken = new Promise((resolve) => (carrier.onerror = () => resolve({ trouble: "unreachable" })));
  const run = { engine, job, password, carrier, broken, stored: false, ended: false };
  try {
    return { ...(await inTurn(job.kind !== "sync", () => tries(run))), stored: run.stored };
  } catch (error) {
    return { ...(error.name === "AbortError" ? INTERRUPTED : { ok: false, error: error.message }), stored: run.stored };
  } finally {
    run.ended = true;
    carrier.terminate();
  }
}

/** Ends the job that any tab is running. */
export const endJobs = () => inTurn(true, () => {}).catch(() => {});

/** A frozen tab would keep the lock, so the tab in use takes it after a while. Whoever loses it gets an AbortError. */
async function inTurn(atOnce, work) {
  for (let steal = atOnce; ; steal = document.hasFocus()) {
    let began = false;
    try {
      return await navigator.locks.request(LOCK, steal ? { steal } : { signal: AbortSignal.timeout(FROZEN_MS) }, () => {
        began = true;
        return work();
      });
    } catch (error) {
      if (began || !["AbortError", "TimeoutError"].includes(error.name)) throw error;
    }
  }
}

/** Python forgets a run when it restarts, or when another tab changes the library. */
async function tries(run) {
  for (let count = 0; count < MOST_TRIES && !run.ended; count++) {
    const outcome = await steps(run);
    if (!outcome.lost) return outcome;
  }
  return INTERRUPTED;
}

/** Each step is a POST, so what it wrote is stored before the request that it leads to is made. */
async function steps(run) {
  const name = crypto.randomUUID();
  let answer = await askPython(run.engine, "POST", `begin?run=${name}`, encoded(run.job));
  for (;;) {
    run.stored ||= Boolean(answer.changed);
    if (answer.trouble) return { ok: false, error: NOT_STORED };
    if (answer.status !== 202) return jsonOf(answer);
    if (run.ended) return INTERRUPTED;
    const { body, ...reply } = await carry(run, JSON.parse(new Headers(answer.headers).get("Carry")), answer.body);
    answer = await askPython(run.engine, "POST", `resume?${new URLSearchParams({ run: name, ...reply })}`, body);
  }
}

function carry({ carrier, broken, password }, request, body) {
  const reply = new Promise((resolve) => (carrier.onmessage = ({ data }) => resolve(data)));
  carrier.postMessage({ ...request, body, password: password || passwordFor(request.address) }, [body.buffer]);
  return Promise.race([reply, broken]);
}
