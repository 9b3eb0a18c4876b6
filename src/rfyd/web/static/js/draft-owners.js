// Which tab a draft belongs to. Any tab may show a draft, but only the page that wrote it changes it.
// Another page writes a draft of its own, and marks the old one `replaced`, which hides it.
// If the tab that wrote the old one is still there, it takes the mark off. So no page needs to know
// whether it is a second tab, a duplicate or a reload.

import { newId, Records, unlessRefused } from "./storage.js";

const KEEP_REPLACED_MS = 30 * 24 * 60 * 60 * 1000; // a tab may sleep for long before it asks for its words
const NOTE = "rfyd:tab-draft:";

export const drafts = new Records("drafts");
const writtenHere = new Set();

// A tab's note on a draft is "own", or the time of the version that it replaced.
const noteOn = (draft) => unlessRefused(() => sessionStorage.getItem(NOTE + draft.id));
const note = (draft, value) => unlessRefused(() => sessionStorage.setItem(NOTE + draft.id, value));

export const isOwn = (draft) => noteOn(draft) === "own";

/** Whether this tab may show it. */
export const isInView = (draft) => isOwn(draft) || (!draft.replaced && noteOn(draft) !== String(draft.at));

/** Ends a draft, except in another tab that wrote it. */
export function letGo(draft) {
  if (writtenHere.has(draft.id)) return drafts.drop(draft.id);
  note(draft, draft.at);
  drafts.put({ ...draft, replaced: Date.now() });
}

function forgetReplaced(before) {
  for (const draft of drafts.all()) if (draft.replaced <= before) drafts.drop(draft.id);
}

/** Puts `content` in the place of the draft `old`, if there is one. Gives the id, and whether the browser kept it. */
export function write(content, old) {
  const draft = { ...content, id: writtenHere.has(old?.id) ? old.id : newId(), at: Date.now() };
  if (old && old.id !== draft.id) letGo(old);
  writtenHere.add(draft.id);
  note(draft, "own");
  if (drafts.put(draft)) return { id: draft.id, kept: true };
  forgetReplaced(Date.now()); // to make room
  return { id: draft.id, kept: drafts.put(draft) };
}

function reclaim() {
  for (const draft of drafts.all()) if (draft.replaced && isOwn(draft)) drafts.put({ ...draft, replaced: undefined });
}

drafts.addEventListener("change", reclaim);
reclaim();
forgetReplaced(Date.now() - KEEP_REPLACED_MS);
for (const key of unlessRefused(() => Object.keys(sessionStorage)) ?? []) {
  if (key.startsWith(NOTE) && !drafts.get(key.slice(NOTE.length))) sessionStorage.removeItem(key);
}
