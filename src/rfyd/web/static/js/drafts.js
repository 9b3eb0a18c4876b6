// Words that are put in a form that saves last until they are stored, reverted or discarded.
// A choice or a number is `fleeting`: it ends with its dialog or page, so that it cannot decide a later move.
//
// A draft belongs to one place: the campaign's id, the dialog's address, the thing that it is about, and the field.
//   data-about="…"   on a form, or around fields, names that thing. Without it, the form's id does.
//   data-drafts      "off" keeps nothing inside it; "typed" keeps text and numbers, but no choices;
//                    "on" keeps the fields of a form that has no data-move or data-post.
// A draft that no field shows is listed by draft-offers.js.

import { $, $$, base, on } from "./dom.js";
import { drafts, isInView, isOwn, letGo, write } from "./draft-owners.js";
import { defaultOf, fitToText, isTyped, labelOf, nameOf, setValue, unfold, valueOf } from "./fields.js";
import { toast } from "./notices.js";

const FIELDS = "textarea, select, input:not([type=hidden], [type=file], [type=search], [readonly])";
const WRITINGS = "[data-resume], [data-reads]"; // a page, a hero or an import, whose choices last with its words

/** This page's campaign, or "library". */
export const scope = document.body.dataset.campaign ?? "library";
export { drafts };

const chosen = new Map(); // for each place, the id of the draft that this tab shows there
const shown = new WeakMap(); // for each field, its place when last seen, and whether its value was ever changed
let warned = false;

/** A dialog's address, in a form that a campaign's rename leaves the same. */
export function dialogPlace(url) {
  const [path, query] = url.split(/\?(.*)/);
  const own = base && path.startsWith(`${base}/dialogs/`);
  const given = new URLSearchParams([...new URLSearchParams(query)].filter(([, value]) => value).sort()).toString();
  return { scope: own ? scope : "library", dialog: (own ? path.slice(`${base}/dialogs/`.length) : path) + (given && `?${given}`) };
}

/** Null for a field that keeps no draft. */
export function placeOf(field) {
  const { form } = field;
  const kept = field.closest("[data-drafts]")?.dataset.drafts;
  if (kept === "off" || (kept === "typed" && !isTyped(field)) || !(kept || form?.matches("[data-move], [data-post]"))) return null;
  const url = field.closest("[data-url]")?.dataset.url;
  const about = field.closest("[data-about]")?.dataset.about ?? form?.getAttribute("id") ?? form?.dataset.move ?? form?.dataset.post ?? "";
  return { ...(url ? dialogPlace(url) : { scope, dialog: "" }), about, field: nameOf(field) };
}

const keyOf = (place) => JSON.stringify([place.scope, place.dialog, place.about, place.field]);

export const fieldsIn = (root) => $$(FIELDS, root).filter(placeOf);

const isFleeting = (field) => (!isTyped(field) || field.type === "number") && !field.closest(WRITINGS);

export function draftIn(field) {
  const draft = drafts.get(chosen.get(keyOf(placeOf(field))));
  return draft && isInView(draft) ? draft : undefined;
}

/** The draft for a field that has just appeared: this tab's own, or else the newest. */
function findDraft(field, place) {
  const found = drafts.all().filter((each) => keyOf(each) === keyOf(place) && isInView(each) && (each.fleeting || !isFleeting(field)));
  return found.findLast(isOwn) ?? found.at(-1);
}

function showDraft(field, at, fields) {
  // Checkboxes that share a name are one field, and working that out again for each is slow in a long list.
  const last = fields[at - 1];
  if (field.type === "checkbox" && last?.type === "checkbox" && last.name === field.name && last.form === field.form && keyOf(placeOf(last)) === keyOf(placeOf(field))) {
    shown.set(field, shown.get(last));
    return field.toggleAttribute("data-unsaved", last.hasAttribute("data-unsaved"));
  }
  const place = placeOf(field);
  const key = keyOf(place);
  const before = shown.get(field);
  if (!draftIn(field) && (before?.key !== key || drafts.get(chosen.get(key)))) chosen.set(key, findDraft(field, place)?.id);
  if (draftIn(field)?.value === defaultOf(field)) drafts.drop(draftIn(field).id);
  const draft = draftIn(field);
  if (draft || before?.changed) setValue(field, draft?.value ?? defaultOf(field));
  if (draft && !before) unfold(field);
  shown.set(field, { key, changed: Boolean(draft || before?.changed) });
  field.toggleAttribute("data-unsaved", Boolean(draft));
}

function endAbandonedChoices() {
  const content = $("#dialog[open] #dialog-content");
  const open = content?.dataset.url && dialogPlace(content.dataset.url).dialog;
  for (const draft of drafts.all()) if (draft.fleeting && draft.dialog && draft.dialog !== open) drafts.drop(draft.id);
}

/** Call it whenever fields have appeared or gone, or the server's values for them have changed. */
export function restoreDrafts() {
  drafts.dispatchEvent(new Event("showing"));
  endAbandonedChoices();
  fieldsIn(document).forEach(showDraft);
  $$("textarea").forEach(fitToText);
  drafts.dispatchEvent(new Event("shown"));
}

function keep(field) {
  const [place, value, typed] = [placeOf(field), valueOf(field), isTyped(field)];
  const old = draftIn(field);
  shown.set(field, { key: keyOf(place), changed: true });
  const title = field.closest("[data-url]")?.querySelector("h2")?.textContent;
  const label = field.dataset.draftLabel ?? [title, labelOf(field)].filter(Boolean).join(" · ");
  const { id, kept } = write({ ...place, value, over: old?.over ?? defaultOf(field), typed, fleeting: isFleeting(field), label }, old);
  chosen.set(keyOf(place), id);
  if (!kept && !warned) toast("This browser cannot keep drafts just now. Save your text before you leave the page.");
  warned ||= !kept;
}

on("input", FIELDS, (field) => {
  if (placeOf(field)) keep(field);
  restoreDrafts();
});
document.addEventListener("toggle", (event) => $$("textarea", event.target).forEach(fitToText), true);
addEventListener("resize", () => $$("textarea").forEach(fitToText));
drafts.addEventListener("change", restoreDrafts);

/** A blank box outside a dialog takes one line after another. Any other field edits a stored value. */
const takesLines = (field) => isTyped(field) && !placeOf(field).dialog && !defaultOf(field);

/** What a form holds, to be given to `markStored` once the server has it. */
export const snapshotOf = (form) => fieldsIn(form).filter(draftIn).map((field) => ({ key: keyOf(placeOf(field)), value: valueOf(field), line: takesLines(field) }));

/** The same for a line that has come back to its field, where more may be typed around it. */
export const snapshotOfLine = (field, value) => [{ key: keyOf(placeOf(field)), value, line: true }];

/** Ends those drafts in every tab. Whatever was typed since stays. */
export function markStored(snapshot) {
  for (const { key, value, line } of snapshot) {
    for (const draft of drafts.all().filter((each) => keyOf(each) === key)) {
      if (draft.value === value) drafts.drop(draft.id);
      else if (draft.id !== chosen.get(key)) continue;
      else if (!line) drafts.put({ ...draft, over: value });
      else if (value && draft.value.includes(value)) drafts.put({ ...draft, value: draft.value.replace(value, "").trimStart() });
    }
  }
  restoreDrafts();
}

/** Puts the stored values back in every field under `root`. */
export function revert(root) {
  const reverted = fieldsIn(root).filter(draftIn);
  for (const draft of new Set(reverted.map(draftIn))) letGo(draft);
  for (const field of reverted) chosen.delete(keyOf(placeOf(field)));
  restoreDrafts();
  for (const field of reverted) field.dispatchEvent(new Event("input", { bubbles: true }));
}
