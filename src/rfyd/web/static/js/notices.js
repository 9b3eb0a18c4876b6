// Telling the player what happened: results, refusals, and saves that failed.

import { $, $$, element, on } from "./dom.js";

const TOAST_MS = 7000;
const LONGEST = 600;
let fading;

const cut = (text) => (text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text);
const clearToasts = () => $$(".toast").forEach((each) => each.replaceChildren());

/** For screen readers, where the result is on the page for everyone else. */
export function announce(text, remarks = []) {
  clearToasts(); // an older one would now tell of the wrong move
  if (remarks.length) toast(remarks.join(" ")); // the journal does not show these
  const said = element("p", {}, cut(text));
  $("#announcer").replaceChildren(said);
  setTimeout(() => said.remove(), 5000); // or it would outlast words that are withdrawn
}

/** Everything outside an open dialog is inert, so a dialog has a line of its own. */
export function toast(text) {
  const line = $("#dialog[open] .toast") ?? $("#toast");
  clearToasts();
  line.replaceChildren(element("span", {}, cut(text)));
  clearTimeout(fading);
  fading = setTimeout(clearToasts, TOAST_MS + text.length * 30);
}

export function clearRefusals() {
  for (const old of $$(".refusal[data-keep]")) old.remove();
  for (const field of $$("[aria-errormessage=refusal]")) for (const name of ["aria-invalid", "aria-errormessage"]) field.removeAttribute(name);
}

/** Shows it under the row of `field`, or without one at the end of the control's form or section. */
export function refuse(control, text, field) {
  clearRefusals();
  const beside = control?.isConnected && (control.closest("[data-refusals], form") ?? control.parentElement);
  if (!beside) return toast(text);
  const note = element("p", { id: "refusal", class: "refusal", role: "alert", "data-keep": "" }, text);
  const row = field && (field.closest("fieldset, .columns, .figures-grid, .inline") ?? field.closest(".field") ?? field);
  if (row && !row.matches("form")) row.after(note);
  else beside.append(note);
  field?.setAttribute("aria-invalid", "true");
  field?.setAttribute("aria-errormessage", "refusal");
  note.scrollIntoView({ block: "nearest" });
}

/** Rewords a refusal that is out of date, or with a blank text removes it. */
export function refusalNowReads(old, text) {
  const note = $("#refusal");
  if (note?.textContent !== old) return text && toast(text);
  if (text) note.textContent = text;
  else clearRefusals();
}

/** Stays until something is saved, or the player puts it away. */
export function alarm(text) {
  $("#alarm").hidden = !text;
  $("#alarm p").textContent = text;
}

on("click", "#alarm button", () => alarm(""));
