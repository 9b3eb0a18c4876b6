// Dialogs and in-place editors. The server renders them; nothing but the player's own move ever changes one.
// A dialog that holds data-resume opens again after a reload, until the player closes it or moves on.
// One that holds data-live is redrawn whenever the table has news.

import { $, $$, base, element, focusAtEnd, hasKeyboard, on, parse, visible } from "./dom.js";
import { dialogPlace, restoreDrafts, scope } from "./drafts.js";
import { refocus } from "./focus.js";
import { addressById, idsAt, takeIds } from "./ids.js";
import { startImports } from "./importing.js";
import { morphChildren } from "./morph.js";
import { clearRefusals, refuse } from "./notices.js";
import { startPreviews } from "./previews.js";
import { fetchHtml } from "./server.js";
import { showSwitches } from "./settings.js";
import { recall, remember } from "./storage.js";

const dialog = $("#dialog");
const content = $("#dialog-content");
const CONTROLS = "button, input:not([type=hidden]), textarea, select, summary";
const urlOf = (name) => (name.startsWith("/") ? name : `${base}/dialogs/${name}`);

function prepare(root) {
  restoreDrafts();
  showSwitches();
  startPreviews(root);
  startImports(root);
}

export async function openDialog(name, opener) {
  clearRefusals();
  const asked = urlOf(addressById(name, idsAt(opener)));
  try {
    const fetched = parse(await fetchHtml(asked));
    takeIds(content, fetched);
    content.replaceChildren(...fetched.body.childNodes);
  } catch (error) {
    return refuse(opener, error.message);
  }
  content.dataset.url = addressById(asked, idsAt(content));
  remember(`resume:${scope}`, $("[data-resume]", content) && dialogPlace(content.dataset.url).dialog);
  $(".toast", dialog).replaceChildren();
  dialog.style.cssText = "";
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  prepare(content);
  const first = $("[data-first]", content);
  focusAtEnd(first && (hasKeyboard() || first.matches("button")) ? first : $("h2", content), { preventScroll: true });
}

export function resumeDialog() {
  const name = recall(`resume:${scope}`);
  remember(`resume:${scope}`, null); // its subject may be gone
  if (name) openDialog(name);
}

export async function reloadDialog() {
  const { url } = content.dataset;
  const fetched = parse(await fetchHtml(url));
  if (!dialog.open || content.dataset.url !== url) return;
  takeIds(content, fetched);
  const focused = document.activeElement;
  const place = $$(CONTROLS, content).indexOf(focused);
  morphChildren(content, fetched.body);
  prepare(content);
  if (dialog.contains(focused) && !focused.matches(":disabled")) return;
  // Its control is gone: go to the next thing to do, or to whatever has taken its place.
  const near = $$(CONTROLS, content).slice(place).find((each) => place >= 0 && visible(each));
  ($("[data-next-focus]", content) ?? (hasKeyboard() && near || $("h2", content))).focus({ preventScroll: true });
}

export const closeDialog = () => dialog.close();

dialog.addEventListener("close", () => {
  if (dialog.open) return;
  remember(`resume:${scope}`, null);
  content.replaceChildren();
  restoreDrafts();
  if (document.activeElement === document.body) refocus();
});

on("click", "[data-dialog]", (button) => openDialog(button.dataset.dialog, button));
on("click", "[data-close]", closeDialog);

// A rerolled idea can make its box taller. The dialog then grows downward, so that the die stays under the finger.
on("click", "#dialog [data-idea]", () => {
  const top = dialog.getBoundingClientRect().top;
  Object.assign(dialog.style, { marginTop: `${top}px`, maxHeight: `calc(100dvh - ${top}px)` });
});
addEventListener("resize", () => (dialog.style.cssText = ""));

// The editor stands beside its entry, not in it, so that it outlives anything that happens to the entry.
on("click", "[data-edit]", async (button) => {
  const entry = button.closest("article");
  try {
    const fetched = parse(await fetchHtml(urlOf(addressById(`edit?entries=${button.dataset.edit}`, idsAt(button)))));
    if (entry.previousElementSibling?.matches(".editor")) return;
    const editor = element("div", { class: "editor", "data-keep": "" }, ...fetched.body.childNodes);
    takeIds(editor, fetched);
    entry.before(editor);
    restoreDrafts();
    focusAtEnd($("textarea", editor));
  } catch (error) {
    refuse(button, error.message);
  }
});

/** After a merge, an editor's entry may stand elsewhere, under another number. */
function placeEditors() {
  const numbers = new Map(Object.entries(idsAt().entries ?? {}).map(([number, id]) => [id, number]));
  for (const editor of $$(".editor")) {
    const number = numbers.get(Object.values(idsAt(editor).entries)[0]);
    const entry = $$("[data-edit]").find((pen) => pen.dataset.edit.split(",").includes(number))?.closest("article");
    if (!entry || entry === editor.nextElementSibling) continue;
    const focused = document.activeElement;
    entry.before(editor);
    focused.focus({ preventScroll: true });
  }
}

document.addEventListener("redrawn", placeEditors);

export function closeEditor(form) {
  const editor = form.closest(".editor");
  const entry = editor.nextElementSibling;
  form.remove();
  if (!$$("form", editor).length) editor.remove();
  restoreDrafts();
  (editor.isConnected ? $("textarea", editor) : entry && $("[data-edit]", entry))?.focus({ preventScroll: true });
}
