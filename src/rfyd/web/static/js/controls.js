// Buttons and forms act through their data attributes, so a new move needs no script:
//   data-move="verb"  play a move with the form's fields and data-fields    data-post="URL"   any other write
//   data-confirm      ask first                                             data-view         change this page's view
//   data-then         the dialog to open next, or "stay"                    data-optional     if unchanged, just move on
//   data-repeats      every press counts, however quick                     data-retain       saving keeps the drafts

import { closeDialog, closeEditor, openDialog, reloadDialog } from "./dialogs.js";
import { showsStoryOnly } from "./detail.js";
import { $, base, on } from "./dom.js";
import { restoreDrafts, revert, snapshotOf } from "./drafts.js";
import { refocus, shortcutsAreOn, startWriting, watchStage } from "./focus.js";
import { fieldsOf, uploadOf } from "./forms.js";
import { fieldsById, idsAt } from "./ids.js";
import { announce, clearRefusals, refuse, toast } from "./notices.js";
import { changeView, refresh } from "./page.js";
import { confirmed } from "./questions.js";
import { refuseForm } from "./refusals.js";
import { holdControl, isLatestInView, showFirst, showLatest } from "./scrolling.js";
import { send } from "./sending.js";
import { withKeysHeld } from "./key-buffer.js";

const DOUBLE_TAP_MS = 400;
const IN_PLACE = ["edit", "delete", "overrule", "say", "page", "put", "star", "remind"]; // moves that leave the reader where they are
const TOLD_ALOUD = ["undo", "redo", "edit", "delete", "remind"]; // moves that add nothing to the journal
const ALWAYS_SHOWN = ["stuck", "take"]; // a toast would only cover their ideas
const busy = new WeakSet();
let repeats = Promise.resolve();
let lastTap = { at: -Infinity };
let byPointer = false;

// A choice between two taps makes the second one meant.
document.addEventListener("change", () => (lastTap = { at: -Infinity }), true);

// The second tap of a double tap does nothing, even where it lands on whatever the first one brought up.
document.addEventListener(
  "click",
  (event) => {
    const control = event.target.closest("button");
    byPointer = event.detail > 0;
    if (!control || control.closest("#question, [data-repeats]")) return;
    const again = control === lastTap.control && control.outerHTML === lastTap.html;
    if (event.timeStamp - lastTap.at < DOUBLE_TAP_MS && event.detail > (again ? 0 : 1)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (control.matches("[data-move], [data-post], [form], form:not(#composer) button:not([type=button])")) {
      lastTap = { control, html: control.outerHTML, at: event.timeStamp };
    }
  },
  true,
);

function write({ move, post, ...options }, fields, form, late) {
  const how = { snapshot: form && !("retain" in options) ? snapshotOf(form) : [], late };
  if (move) return send(`${base}/moves`, { move, fields }, how);
  if (!("upload" in options)) return send(post, fields, { ...how, rolls: "rolls" in options });
  const upload = uploadOf(form, post);
  return upload ? send(...upload, how) : { ok: false, error: "There is nothing to read yet. Choose a file first." };
}

async function act(control, form) {
  const options = { ...form?.dataset, ...control.dataset };
  const fields = { ...fieldsOf(form, control), ...JSON.parse(control.dataset.fields ?? "{}") };
  const byId = fieldsById(fields, idsAt(control));
  const dialog = control.closest("#dialog");
  const moved = options.move && !IN_PLACE.includes(options.move);
  let next = options.then?.replace(/\{(\w+)\}/, (_, key) => encodeURIComponent(fields[key]));
  const touched = (each) => (each.matches("textarea, [type=text]") ? each.value.trim() !== each.defaultValue.trim() : "changed" in options && each.matches("[data-unsaved]"));
  const untouched = form && ![...form.elements].some(touched);
  if ("optional" in options && untouched) return next === "stay" ? undefined : next ? openDialog(next, control) : closeDialog();
  // Saving one form must not close the dialog on another that is unsaved.
  if (form && dialog && [...dialog.querySelectorAll("[data-unsaved]")].some((field) => field.form !== form)) next ??= "stay";

  // A button that was reached with Tab keeps the focus, so that Enter can press it again.
  const keepsFocus = (document.activeElement === control && !byPointer) || ("repeats" in options && shortcutsAreOn());
  if (moved && !dialog && !keepsFocus) startWriting();
  const [restoreControl, followStage] = [holdControl(control), watchStage()];
  if (options.confirm && !(await confirmed(options.confirm))) return;

  async function finish(reply) {
    clearRefusals();
    if (form && !("retain" in options)) form.reset();
    restoreDrafts();
    if (reply.go) return location.assign(reply.go);
    changeView({ ...(moved && { start: "", die: "" }), ...reply.view });
    const here = dialog && control.isConnected; // a late reply may find another dialog open
    if (here && !next) closeDialog();
    if (here && !next && moved) startWriting();
    await Promise.all([refresh(), here || !dialog ? openNext(next, control) : null]).catch((error) => toast(error.message));
    if (control.closest(".editor")) closeEditor(control.closest("form"));
    if (moved) $("#recap")?.remove();
    if (moved && !restoreControl()) showLatest();
    if (!$("dialog[open]")) followStage();
    tell(reply, options, (dialog && next === "stay") || (moved && !next && !isLatestInView()));
  }

  const reply = await write(options, options.move ? byId : fields, form, finish);
  if (reply?.ok) await finish(reply);
  else if (reply) refuseForm(control, form, reply);
}

const openNext = (next, control) => (next === "stay" ? reloadDialog() : next && openDialog(next, control));

/** A result that the journal does not show is given in a toast. */
function tell(reply, options, covered) {
  const hidden = !ALWAYS_SHOWN.includes(options.move) && (covered || showsStoryOnly());
  if (options.output) document.getElementById(options.output).textContent = reply.text;
  else if (!options.move || TOLD_ALOUD.includes(options.move) || hidden) toast(reply.text);
  else announce(reply.text, reply.remarks);
}

async function once(control, form) {
  const lock = form ?? control;
  if (busy.has(lock) || control.getAttribute("aria-disabled") === "true") return;
  busy.add(lock);
  const work = act(control, form);
  await (form || control.closest("#dialog, #board") ? withKeysHeld(work) : work).finally(() => busy.delete(lock));
}

async function look(changes, control) {
  changeView(changes);
  await refresh().then(clearRefusals, (error) => refuse(control, error.message));
}

on("submit", "form:not([method], #composer)", (form, event) => {
  event.preventDefault();
  if (form.matches("[data-move], [data-post]")) once(event.submitter ?? form, form);
});

on("click", "button[type=button]:is([data-move], [data-post])", (button) => {
  const press = () => once(button, null);
  if ("repeats" in button.dataset) repeats = repeats.then(press, press);
  else press();
});

async function turnTo(button) {
  const { view, show } = button.dataset;
  if (button.closest("#dialog")) closeDialog();
  const restoreControl = holdControl(button);
  await look(JSON.parse(view), button);
  if (show === "first") showFirst();
  else if (show === "latest") (button.matches(".pile-die") && restoreControl()) || showLatest();
  else if (show) $(show).focus();
  if (show === "latest") refocus();
}

on("click", ":is(button, a)[data-view]", (button) => (button.closest("#board") ? withKeysHeld(turnTo(button)) : turnTo(button)));

on("input", "form[data-views]", (form) => form.checkValidity() && look(fieldsOf(form), form));

// Once a sentence is begun, its die is pinned, so that a reload comes back to it.
on("input", "[data-pins]", (box) => changeView({ die: box.dataset.pins }));

on("click", "[data-discard]", (button) => {
  revert(button.form);
  closeEditor(button.form);
});
