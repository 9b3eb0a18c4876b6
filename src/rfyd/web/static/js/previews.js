// A form with data-preview shows what it would do, as it is filled in, such as the odds of a move or the result of a merge.

import { $, $$, element, on, parse } from "./dom.js";
import { restoreDrafts } from "./drafts.js";
import { fieldsOf, uploadOf } from "./forms.js";
import { morphChildren } from "./morph.js";
import { clearRefusals } from "./notices.js";
import { inFormWords } from "./refusals.js";
import { fetchHtml } from "./server.js";

const TYPING_PAUSE_MS = 200;
const latest = new WeakMap();
let pause;

function requestOf(form) {
  const { preview, move } = form.dataset;
  if ("upload" in form.dataset) {
    const upload = uploadOf(form, preview);
    return upload && [upload[0], { method: "POST", body: upload[1] }];
  }
  if (move) return [preview, { method: "POST", body: JSON.stringify({ move, fields: fieldsOf(form) }) }];
  return [`${preview}?${new URLSearchParams(fieldsOf(form))}`];
}

async function preview(form) {
  const target = document.getElementById(form.dataset.into);
  if (!form.isConnected) return; // its dialog closed during the pause
  const request = requestOf(form);
  latest.set(form, request);
  if (!request || "upload" in form.dataset) target.replaceChildren(); // its buttons were for another file
  if (!request) return;
  target.setAttribute("aria-busy", "true");
  const fresh = await fetchHtml(...request).then(
    (html) => parse(html).body,
    (error) => element("div", {}, element("p", { class: "refusal" }, error.message)),
  );
  if (latest.get(form) !== request || !form.isConnected) return;
  target.removeAttribute("aria-busy");
  for (const note of form.dataset.move ? $$(".refusal", fresh) : []) note.textContent = inFormWords(form, { error: note.textContent, field: note.dataset.field }).text;
  for (const figure of $$("[data-chance]", form)) figure.textContent = $("[data-figure]", fresh)?.dataset[figure.dataset.chance || "figure"] ?? "";
  morphChildren(target, fresh);
  restoreDrafts();
}

export function startPreviews(root) {
  for (const form of $$("form[data-preview]", root)) preview(form);
}

on("input", "form[data-preview]", (form, event) => {
  if (form.closest("[data-refusals]")?.contains($("#refusal"))) clearRefusals(); // it was about what is now being replaced
  clearTimeout(pause);
  pause = setTimeout(preview, event.target.matches("textarea, [type=text], [type=search]") ? TYPING_PAUSE_MS : 0, form);
});

// Files dropped anywhere on an upload form become its files.
on("dragover", "form[data-upload], form[data-reads]", (_, event) => event.preventDefault());
on("drop", "form[data-upload], form[data-reads]", (form, event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const input = $("input[type=file]", form);
  input.files = event.dataTransfer.files;
  input.dispatchEvent(new Event("input", { bubbles: true }));
});
