// Carries over the drafts of the first release, which were kept under a campaign's name and a dialog's address,
// and those of the second, which named their subjects by number and by name.

import { $, $$, base } from "./dom.js";
import { dialogPlace, drafts, fieldsIn, placeOf as placeOfField, scope, snapshotOfLine } from "./drafts.js";
import { addressById, fieldsById, idsAt } from "./ids.js";
import { attempts, outbox, whatOf } from "./sending.js";
import { keysUnder, newId, recall, remember, unlessRefused } from "./storage.js";

// The play screen's boxes. The first two never knew their die or conflict, so they can only be offered back.
const BOXES = {
  sentence: { about: "", field: "sentence", label: "A sentence for a conflict" },
  retreat: { about: "", field: "retreat", label: "How you get away" },
  question: { about: "ask", field: "question", label: "Question" },
  talk: { about: "say", field: "text", label: "Say to the table" },
  story: { about: "composer", field: "story", label: "Story" },
};

const CAMPAIGN = /^\/campaigns\//;
const NUMBERED = /^(entry-|conflict-)(\d+)/;
const named = document.body.dataset.address ?? ""; // this campaign's address by name

function placeOf(key) {
  const [address, ...rest] = key.split(":"); // a colon in an address is always escaped
  if (rest.length > 1) return { ...dialogPlace(isUnder(address, named) ? base + address.slice(named.length) : address), formId: rest[0], field: rest[1], label: "A draft" };
  const box = BOXES[rest[0] ?? "story"] ?? { about: rest[0], field: "text", label: `An edit of ${rest[0].replace("-", " ")}` };
  return { scope, dialog: "", ...box };
}

/** Whether it is safe to forget the old one. */
function carryOver(key, old) {
  const own = !CAMPAIGN.test(key) || isUnder(key, named);
  const lines = old.outbox ?? [];
  const draft = { about: "", ...placeOf(key), id: newId(), value: old.text, over: old.over ?? "", typed: true, at: Date.now() };
  if (!own) {
    const name = decodeURIComponent(key.split(/[/:]/)[2]);
    const value = [...lines.map((line) => line.typed), old.text].join("\n");
    return drafts.put({ ...draft, value, scope: "library", dialog: "", field: "", label: `${name} · ${draft.label}` });
  }
  // These keep their ids, so that none is played twice.
  lines.forEach(({ typed, id, dice }, at) => outbox.put({ id, scope, text: typed, attempt: { id, dice }, at }));
  for (const { typed, id } of old.unanswered ?? []) {
    const what = whatOf(`${document.body.dataset.api}/commands`, { line: typed });
    attempts.put({ id, what, receipt: `${base}/receipts/`, answers: {}, snapshot: snapshotOfLine($("#story"), typed), lost: true, at: Date.now() });
  }
  return !old.text || drafts.put(draft);
}

const isUnder = (key, url) => Boolean(url) && key.startsWith(url) && /^($|[/:])/.test(key.slice(url.length));

/** A campaign's drafts wait for its page. The library takes those whose campaign has since been renamed or binned. */
function belongsHere(key) {
  if (!CAMPAIGN.test(key)) return true;
  return base ? isUnder(key, named) : $(".covers") && !$$("a.cover").some((cover) => isUnder(key, cover.getAttribute("href")));
}

const inThisTab = (unlessRefused(() => Object.keys(sessionStorage)) ?? []).filter((key) => key.startsWith("rfyd:draft:")).map((key) => key.slice(5));
for (const stored of new Set([...keysUnder("draft:"), ...inThisTab])) {
  const key = stored.slice("draft:".length);
  if (!belongsHere(key)) continue;
  const versions = new Set([recall(stored), unlessRefused(() => sessionStorage.getItem(`rfyd:${stored}`))].filter(Boolean));
  if (![...versions].every((text) => unlessRefused(() => carryOver(key, JSON.parse(text))))) continue;
  remember(stored, null);
  unlessRefused(() => sessionStorage.removeItem(`rfyd:${stored}`));
}

/** A draft kept by number or by name takes its id when its subject is first shown. */
function giveIds(holder) {
  const kept = drafts.all().filter((each) => each.scope === scope && (each.dialog.includes("?") || NUMBERED.test(each.about)));
  const ids = kept.length && idsAt(holder);
  for (const draft of kept) {
    const dialog = draft.dialog && dialogPlace(addressById(draft.dialog, ids)).dialog;
    const about = draft.about.replace(NUMBERED, (_, opening, entry) => opening + fieldsById({ entry }, ids).entry);
    if (dialog !== draft.dialog || about !== draft.about) drafts.put({ ...draft, dialog, about });
  }
}

/** The first release told a dialog's forms apart by their ids alone. */
function placeInForm(draft) {
  const places = fieldsIn(document).filter((field) => String(field.form?.getAttribute("id")) === draft.formId).map(placeOfField);
  const place = places.find((each) => ["scope", "dialog", "field"].every((part) => each[part] === draft[part]));
  if (place) drafts.put({ ...draft, about: place.about, formId: undefined });
}

drafts.addEventListener("showing", () => {
  $$("[data-ids]").forEach(giveIds);
  drafts.all().filter((draft) => draft.formId).forEach(placeInForm);
});
