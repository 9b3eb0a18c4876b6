// The composer. A line leaves the box for an outbox that is kept in the browser until the server has answered.
// It comes back only if the server says that it is not stored.

import { showsStoryOnly } from "./detail.js";
import { $ } from "./dom.js";
import { markStored, scope, snapshotOf, snapshotOfLine } from "./drafts.js";
import { fill } from "./fields.js";
import { announce, clearRefusals, refuse, toast } from "./notices.js";
import { changeView, refresh } from "./page.js";
import { showPending } from "./pending-lines.js";
import { splitPictures, withPictures } from "./picture-markdown.js";
import { showLatest } from "./scrolling.js";
import { outbox, sayItWasSaved, send } from "./sending.js";
import { newId } from "./storage.js";

const box = $("#story");
const pictures = box.form.elements["story+"];
const answer = $("#answer");
const queue = outbox.all().filter((line) => line.scope === scope);
let returned = []; // the lines that came back together, which must not be sent again as one
let sending = false;

const joined = (texts) => texts.filter(Boolean).join("\n");

async function drain() {
  showPending(queue);
  if (sending) return;
  sending = true;
  while (queue.length) {
    const [line] = queue;
    const changed = (attempt) => outbox.put({ ...line, attempt });
    const snapshot = splitPictures(line.text).flatMap((part, at) => snapshotOfLine([box, pictures][at], part));
    // Under the line's own id, since a killed browser may remember the outbox as it was before this line was sent.
    const options = { id: line.id, resumed: line.attempt, snapshot, late: show, changed };
    const reply = await send(`${document.body.dataset.api}/commands`, { line: line.text }, options);
    const done = queue.splice(0, reply?.ok ? 1 : queue.length);
    showPending(queue);
    if (reply?.ok) {
      show(reply).then(() => reply.late && sayItWasSaved(reply));
    } else {
      returned = reply?.lost ? done.map((each) => each.text) : [];
      fill(box, joined([...done.map((each) => each.text), box.value]));
      if (reply) refuse(box, reply.error);
    }
    for (const { id } of done) outbox.drop(id);
  }
  sending = false;
}

function showAnswer(text) {
  answer.hidden = false;
  $("pre", answer).textContent = text;
}

const hidesMechanicsOf = (entry) => showsStoryOnly() && $(`#entry-${entry}.mechanics, #entry-${entry} :is(.slip, .note).mechanics`);

async function show(reply) {
  $("#recap")?.remove();
  if (!("revision" in reply)) return showAnswer(reply.text);
  answer.hidden = true;
  changeView({ start: "", die: "" });
  await refresh().catch((error) => toast(error.message));
  showLatest();
  ("entry" in reply && !hidesMechanicsOf(reply.entry) ? announce : toast)(reply.text, reply.remarks);
}

function linesOf(text) {
  const lines = [];
  for (const line of returned.splice(0)) {
    if (!`${text}\n`.startsWith(`${line}\n`)) continue;
    lines.push(line);
    text = text.slice(line.length + 1);
  }
  return text.trim() ? [...lines, text] : lines;
}

$("#composer").addEventListener("submit", (event) => {
  event.preventDefault();
  const attached = /^\s*\/(?!\/)/.test(box.value) ? "" : pictures.value; // pictures wait for a line of story
  for (const text of linesOf(withPictures(box.value, attached))) {
    queue.push({ id: newId(), scope, text, at: Math.max(Date.now(), (queue.at(-1)?.at ?? 0) + 1) });
    outbox.put(queue.at(-1));
  }
  markStored(snapshotOf(box.form).filter(({ value }) => attached || value !== pictures.value));
  if (attached) fill(pictures, "");
  fill(box, "");
  clearRefusals();
  drain();
});

$("button", answer).addEventListener("click", () => {
  answer.hidden = true;
  box.focus();
});

box.disabled = false;
drain();
