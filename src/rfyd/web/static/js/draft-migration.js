// Carries over the drafts of the first release, which were kept under a campaign's name and a dialog's address.

import { $, $$, base } from "./dom.js";
import { dialogPlace, drafts, scope, snapshotOfLine } from "./drafts.js";
import { outbox, unanswered } from "./sending.js";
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
  for (const { typed, id } of old.unanswered ?? []) unanswered(id, typed, snapshotOfLine($("#story"), typed));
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
