// What the player sees of drafts: Revert, news of a value that changed under one, and the text that no field shows.
//   data-leads-to="about about"  marks the button that brings back the field for such a thing

import { openDialog } from "./dialogs.js";
import { $, $$, element, focusAtEnd, hasKeyboard, icon, on, visible } from "./dom.js";
import { isInView, letGo } from "./draft-owners.js";
import { dialogPlace, draftIn, drafts, fieldsIn, placeOf, restoreDrafts, revert, scope } from "./drafts.js";
import { defaultOf, fill, isTyped, labelOf } from "./fields.js";
import { withoutHashes } from "./picture-markdown.js";
import { confirmed } from "./questions.js";
import { isBeingSent } from "./sending.js";

const WORTH_ASKING = 80; // characters that one stray tap should not cost
const content = $("#dialog-content");
const offered = new Set();

function button(words, action, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, ...words);
  made.addEventListener("click", action);
  return made;
}

const mayLose = async (length) => length < WORTH_ASKING || confirmed("What you typed will be gone.");

// Revert

function revertButton(root) {
  const action = async () => {
    const unsaved = fieldsIn(root).filter(draftIn);
    if (!(await mayLose(Math.max(...unsaved.map((field) => (isTyped(field) ? field.value.length : 0)))))) return;
    revert(root);
    (hasKeyboard() ? unsaved[0] : $("h2", content)).focus({ preventScroll: true });
  };
  return button([icon("undo"), element("small", {}, "Revert")], action, { class: "revert quiet square", title: "Put back what is saved", "data-keep": "" });
}

/** A dialog with one form has the button in its heading, where it moves nothing. */
function showReverts() {
  const forms = [...new Set(fieldsIn(content).map((field) => field.form))].filter(Boolean);
  const heading = forms.length === 1 && $(".dialog-head", content);
  const wanted = new Map(forms.filter((form) => $("[data-unsaved]", form)).map((form) => [heading || form, form]));
  for (const old of $$(".revert", content)) wanted.delete(old.closest("form, .dialog-head")) || old.remove();
  for (const [home, form] of wanted) {
    const row = home === heading ? heading : $(".actions", form);
    const save = $("button:not([type=button])", form);
    if (row || !save) (row ?? form).append(revertButton(form));
    else save.before(revertButton(form));
  }
}

function keepBoth(field) {
  fill(field, [defaultOf(field), field.value].join(field.matches("[data-line]") ? " " : "\n\n"));
  drafts.put({ ...draftIn(field), over: defaultOf(field) });
  restoreDrafts();
}

function showChangesUnderDrafts(fields) {
  const changed = fields.filter((field) => isTyped(field) && defaultOf(field) && draftIn(field) && draftIn(field).over !== defaultOf(field));
  const text = (field) => `“${labelOf(field)}” was changed while yours was unsaved. Saving yours replaces this:\n${defaultOf(field)}`;
  const wanted = new Map(changed.map((field) => [text(field), field]));
  for (const old of $$(".changed-meanwhile")) wanted.delete(old.firstChild.textContent) || old.remove();
  for (const [words, field] of wanted) {
    const both = field.matches("textarea") ? [button(["Keep both"], () => keepBoth(field))] : [];
    (field.closest(".inline, .columns, .figures-grid") ?? field.closest(".field") ?? field).after(element("p", { class: "doubt changed-meanwhile", "data-keep": "" }, words, ...both));
  }
}

// Text that no field shows

const leadTo = (draft) => $$("[data-leads-to]").find((each) => each.dataset.leadsTo.split(" ").includes(draft.about));

function discard(draft) {
  letGo(draft);
  restoreDrafts();
}

function moveInto(field, draft) {
  const held = field.value === defaultOf(field) && draft.field === placeOf(field).field ? "" : field.value;
  fill(field, [held, draft.value].filter(Boolean).join(field.matches("textarea") ? "\n" : " "));
  discard(draft);
  if (hasKeyboard()) focusAtEnd(field);
}

function offer(draft, boxes, open) {
  const actions = [
    ...(open ? [button(["Open"], (event) => open(event.target))] : []),
    ...boxes.map((box) => button([`Move to “${labelOf(box)}”`], () => moveInto(box, draft))),
    button(["Discard"], async () => (await mayLose(draft.value.length)) && discard(draft), { class: "quiet" }),
  ];
  return element("li", {}, element("small", {}, draft.label), element("blockquote", { tabindex: "0" }, withoutHashes(draft.value)), element("div", { class: "actions" }, ...actions));
}

/** Fills a tray with the drafts of `dialog`, or with all of them. It opens by itself for text whose place has gone. */
function showOffers(tray, loose, fields, dialog) {
  const offers = loose.map((draft) => {
    const alike = fields.filter((field) => visible(field) && placeOf(field).dialog === draft.dialog && placeOf(field).field === draft.field);
    const story = $("#story");
    const boxes = [...new Set([alike.length === 1 && alike[0], !dialog && story].filter(Boolean))];
    const reopen = draft.dialog && !dialog && ((control) => openDialog(draft.dialog, control));
    const open = reopen || (!dialog && leadTo(draft) && (() => leadTo(draft).click()));
    const isNews = !open && draft.field !== "story" && !offered.has(draft.id);
    if (isNews) offered.add(draft.id);
    return { draft, boxes, open, isNews };
  });
  const signature = JSON.stringify(offers.map(({ draft, boxes, open }) => [draft.id, draft.value, draft.dialog, boxes.map(labelOf), Boolean(open)]));
  if (tray.signature === signature) return;
  Object.assign(tray, { signature, hidden: !offers.length, open: offers.some((each) => each.isNews) || (tray.open && offers.length > 0) });
  const summary = $("summary", tray) ?? element("summary");
  summary.textContent = offers.length === 1 ? "1 unsaved draft" : `${offers.length} unsaved drafts`;
  $("ul", tray)?.remove();
  if (!summary.isConnected) tray.append(summary);
  tray.append(element("ul", {}, ...offers.reverse().map(({ draft, boxes, open }) => offer(draft, boxes, open))));
}

function showAll() {
  const fields = fieldsIn(document);
  const inFields = new Set(fields.map(draftIn));
  const loose = drafts.all().filter((draft) => draft.typed && !draft.fleeting && draft.value.trim() && isInView(draft) && !inFields.has(draft) && !isBeingSent(draft));
  showReverts();
  showChangesUnderDrafts(fields);
  if ($("#drafts")) showOffers($("#drafts"), loose.filter((draft) => draft.scope === scope), fields, "");

  const here = $("#dialog").open && dialogPlace(content.dataset.url);
  const own = loose.filter((draft) => here && draft.scope === here.scope && draft.dialog === here.dialog);
  if (own.length && !$(".drafts", content)) content.firstElementChild.after(element("details", { class: "drafts", "data-keep": "" }));
  if ($(".drafts", content)) showOffers($(".drafts", content), own, fields, here.dialog);
}

drafts.addEventListener("shown", showAll);
// The tray folds away once the player turns to something else.
on("click", "[data-dialog], #composer button", () => $("#drafts")?.removeAttribute("open"));
