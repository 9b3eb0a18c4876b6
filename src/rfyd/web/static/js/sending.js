// The one way to write. Every write carries an id, which is kept in the browser until its fate is known:
// a repeat goes out under the same id, and after a lost reply the page asks the server for the receipt.

import { base } from "./dom.js";
import { markStored, restoreDrafts } from "./drafts.js";
import { alarm, refusalNowReads, toast } from "./notices.js";
import { answerTo } from "./questions.js";
import { facesFor } from "./real-dice.js";
import { fetchHtml, post } from "./server.js";
import { isOn } from "./settings.js";
import { newId, Records } from "./storage.js";

const ASK_AGAIN_MS = 1500;
const FORGET_AFTER_MS = 60 * 60 * 1000;
const NO_ANSWER = "Not saved yet: rfyd did not answer. Your text is still here. Check that rfyd is running.";
const NEVER_ARRIVED = "rfyd is answering again, but that never reached it. Try it once more.";

/** The composer's lines that wait for their turn. */
export const outbox = new Records("outbox");

// An attempt has its `id`, a hash of `what` it asks, its `receipt` URL, the player's `dice` and `answers`,
// and the `snapshot` of the drafts that it carries. It is `lost` once its reply failed to come,
// and `missed` once the server has said that it never arrived.
export const attempts = new Records("attempts");
const inFlight = new Set();
const whenStored = new Map();
let asking;

function hashOf(text) {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return `${text.length}:${hash}`;
}

const isMove = (body) => "move" in body || "line" in body;
export const whatOf = (url, body) => hashOf(url + (body instanceof Blob ? body.size : JSON.stringify(body)));
const receiptsFor = (body) => (isMove(body) ? `${base}/receipts/` : document.documentElement.dataset.receipts);

export const isBeingSent = (draft) => [...inFlight].some((id) => attempts.get(id)?.snapshot.some(({ value }) => value === draft.value));

function deliver(url, body, { id, dice, answers }) {
  if (body instanceof Blob) return post(`${url}&${new URLSearchParams(answers)}`, body, { "Request-Id": id });
  if (!isMove(body)) return post(url, { ...body, ...answers, dice }, { "Request-Id": id });
  if (body.move) return post(url, { ...body, fields: { ...body.fields, ...answers }, id, dice });
  return post(url, { line: [body.line, ...Object.entries(answers).map((pair) => pair.join("="))].join(" "), id, dice });
}

/** The reply that the server gave or would have given; false if it never had the write; null if it cannot be asked. */
const receiptOf = (attempt) =>
  fetchHtml(attempt.receipt + attempt.id).then(
    (text) => JSON.parse(text).reply ?? false,
    (error) => (error.refused ? false : null),
  );

/** The same, but it asks until the server can be asked. A reply that it had to wait for is marked `late`. */
async function awaitReceipt(attempt) {
  let reply = await receiptOf(attempt);
  if (reply !== null) return reply;
  alarm(NO_ANSWER);
  while (reply === null) {
    await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
    reply = await receiptOf(attempt);
  }
  alarm("");
  return reply && { ...reply, late: true };
}

export const sayItWasSaved = (reply) => toast(`That was saved after all. ${reply.text ?? ""}`);

/** The player's dice or word, added to the attempt. False if they gave up. */
async function askPlayer(reply, attempt) {
  if (reply.needs) {
    const faces = await facesFor(reply.needs);
    return Boolean(faces && attempt.dice.push(...faces));
  }
  const answer = await answerTo(reply.confirm);
  const { key = reply.confirm.key } = reply.confirm.choices?.find(({ value }) => value === answer) ?? {};
  attempt.answers[key] = answer;
  return answer !== null;
}

/**
 * Sends a move ({move, fields} or {line}), other fields, or an upload, and asks the player whatever the server needs.
 * Returns the reply, or null if the player gave up. A reply marked `lost` never came: `late` is called if it turns up.
 * The drafts of `snapshot` end once the write is stored. `resumed` and `changed` let a caller keep the attempt too.
 * A line is not given up while the server cannot say whether it has it, since it could be changed and sent again.
 * `id` serves only a new write: one that repeats a lost write takes that one's id.
 */
export async function send(url, body, { rolls = isMove(body), snapshot = [], id = newId(), late, resumed, changed } = {}) {
  const what = whatOf(url, body);
  const earlier = resumed ?? attempts.all().find((each) => each.what === what && each.lost && !inFlight.has(each.id));
  // A line has left its box already, so until it is back there, the same words are a new line.
  const attempt = { id, answers: {}, ...earlier, what, receipt: receiptsFor(body), snapshot: body.line ? [] : snapshot, lost: false, missed: false, at: Date.now() };
  if (rolls && isOn("dice")) attempt.dice ??= [];
  for (;;) {
    changed?.(attempt);
    attempts.put(attempt);
    inFlight.add(attempt.id);
    const reply = (await deliver(url, body, attempt)) ?? (await (body.line ? awaitReceipt : receiptOf)(attempt));
    inFlight.delete(attempt.id);
    if (!reply) {
      attempts.put({ ...attempt, snapshot, lost: true });
      whenStored.set(attempt.id, late);
      alarm(NO_ANSWER);
      askLater();
      restoreDrafts();
      return { ok: false, lost: true, error: NO_ANSWER };
    }
    if (reply.ok) markStored(attempt.snapshot);
    attempts.drop(attempt.id);
    if (reply.ok || reply.kind === "storage") alarm((reply.ok ? reply.notice : isMove(body) && reply.error) || "");
    if (!reply.confirm && !(reply.needs && attempt.dice)) return reply;
    if (!(await askPlayer(reply, attempt))) return null;
    attempt.id = newId(); // the server would only repeat its question for the old one
  }
}

function askLater(wait = 0) {
  clearTimeout(asking);
  asking = setTimeout(askForReceipts, ASK_AGAIN_MS + wait);
}

/** Learns what became of each write whose reply was lost, here or in a page that has closed since. */
export async function askForReceipts() {
  for (const attempt of attempts.all()) {
    if (inFlight.has(attempt.id)) continue;
    const reply = await receiptOf(attempt);
    if (reply === null) return askLater();
    if (inFlight.has(attempt.id) || !attempts.get(attempt.id)) continue;
    const mine = whenStored.has(attempt.id) && !attempt.missed;
    if (mine || reply) alarm("");
    if (reply) {
      attempts.drop(attempt.id);
      markStored(attempt.snapshot);
      refusalNowReads(NO_ANSWER, "");
      await whenStored.get(attempt.id)?.(reply);
      if (attempt.lost) sayItWasSaved(reply);
    } else if (Date.now() - attempt.at > FORGET_AFTER_MS) {
      attempts.drop(attempt.id);
    } else {
      attempts.put({ ...attempt, lost: true, missed: true });
      // A slow server may store it yet, so this page goes on asking, ever less often.
      if (whenStored.has(attempt.id)) askLater((Date.now() - attempt.at) / 8);
    }
    if (mine && !reply) refusalNowReads(NO_ANSWER, NEVER_ARRIVED);
  }
}
