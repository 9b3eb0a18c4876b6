// The import dialogs. Whatever is chosen or pasted under data-source is read at data-reads, and previewed beside it.
// The player's ticks and corrections are ordinary fields of the same form, and the preview is drawn again with each.

import { $, $$, element, on, parse } from "./dom.js";
import { drafts, restoreDrafts } from "./drafts.js";
import { fill } from "./fields.js";
import { choose, forget, memoryOf, rememberShown, startAfresh } from "./import-memory.js";
import { morphChildren } from "./morph.js";
import { clearRefusals, refuse } from "./notices.js";
import { fingerprint, isShowing, moveView, setSteps, showSource, stepsOf, turnTo, viewOf } from "./pointing.js";
import { fetchHtml } from "./server.js";
import { selectedPlace, unselect } from "./source-selection.js";
import { newId } from "./storage.js";

const TYPING_PAUSE_MS = 200;
const [FILES_AT_ONCE, BYTES_AT_ONCE] = [20, 1_000_000];
const MEDIA = /^(image|audio|video)\/|pdf$/;
const uploads = new WeakMap(); // for each form, the id of its latest upload, and how many items it lists
const drawings = new WeakMap(); // for each form, its latest request for the preview
const pressed = new WeakMap(); // for each form, the button that was pressed while its preview was out of date
const reading = new WeakSet(); // the uploads that the server does not hold yet
let pause, correcting;

const pane = (form) => $(".import-preview", form);
const ticks = (form) => $$("[name='keep[]']", form);
const pathOf = (file) => file.webkitRelativePath || file.name;
const address = (form, given) => `${form.dataset.reads}?${new URLSearchParams({ ...uploads.get(form), ...given })}`;
const correctedItems = () => new Set(drafts.all().map((draft) => draft.about));

/** Hidden files and folders, such as .obsidian, hold no tables. */
const filesOf = (form) => $$("[type=file]", form).flatMap((input) => [...input.files]).filter((file) => !/\/(\.|~\$|__MACOSX)/.test(pathOf(file)));

const sourceOf = (form) => fingerprint(filesOf(form), form.elements.pasted.value);

function batchesOf(files) {
  const batches = [];
  let size = Infinity;
  for (const file of files) {
    const content = files.length > 1 && MEDIA.test(file.type) ? new Blob() : file;
    if (size + content.size > BYTES_AT_ONCE || batches.at(-1).length === FILES_AT_ONCE) {
      batches.push([]);
      size = 0;
    }
    size += content.size;
    batches.at(-1).push({ name: pathOf(file), content });
  }
  return batches;
}

function showProgress(form, done, total) {
  const [label, bar] = [$(".progress", form), $(".progress progress", form)];
  label.hidden = done === total;
  label.firstChild.textContent = total > 1 ? `Reading file ${done + 1} of ${total}` : "Reading";
  if (total > 1) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
}

async function read(form, step) {
  turnTo(form, sourceOf(form));
  const [before, steps] = [uploads.get(form), [...stepsOf(form).filter((each) => each !== step), ...(step ? [step] : [])]];
  const files = filesOf(form);
  const options = Object.fromEntries($$("[data-source] [name]", form).map((field) => [field.name, field.value]));
  const { pasted } = options;
  delete options.pasted;
  if (steps.length) options.point = steps.join("\n");
  const mine = { upload: newId() };
  uploads.set(form, mine);
  reading.add(mine);
  pane(form).setAttribute("aria-busy", "true");
  if (!files.length && !pasted.trim()) {
    startAfresh(form);
    show(form, "");
    return settle(form);
  }
  const batches = files.length ? batchesOf(files) : [[{ content: new Blob([pasted]) }]];
  let [done, html] = [0, ""];
  for (const [part, batch] of batches.entries()) {
    if (files.length) showProgress(form, done, files.length);
    const named = batch.filter(({ name }) => name).map(({ name }) => `&file=${encodeURIComponent(name)}`);
    const given = { ...options, part, of: files.length, sizes: batch.map(({ content }) => content.size), more: part < batches.length - 1 ? "yes" : "" };
    html = await fetchHtml(address(form, given) + named.join(""), { method: "POST", body: new Blob(batch.map(({ content }) => content)) }).catch(asRefusal);
    if (uploads.get(form) !== mine || !form.isConnected) return;
    if (html) break; // a refusal
    done += batch.length;
  }
  reading.delete(mine);
  if (step && html) {
    uploads.set(form, before);
    pressed.delete(form);
    showProgress(form, 0, 0);
    refuse($(".pointing", form), parse(html).body.textContent.trim());
    return draw(form);
  }
  if (step) {
    setSteps(form, steps);
    unselect(form);
  }
  if (!html) return draw(form, { justRead: true });
  show(form, html);
  settle(form);
}

const asRefusal = (error) => element("p", { class: "refusal" }, error.message).outerHTML;

function show(form, html) {
  const fresh = parse(html).body;
  if (filesOf(form).length && html) fresh.append(element("input", { type: "hidden", name: "from_files", value: "yes" }));
  showProgress(form, 0, 0);
  showSource(form, fresh);
  morphChildren(pane(form), fresh);
  for (const tick of ticks(form)) tick.checked = tick.defaultChecked;
  restoreDrafts();
  count(form);
}

/** The corrections, and the items that need their fields. Without its fields, a correction would not be sent. */
function correctionsOf(form) {
  const corrected = correctedItems();
  const opened = $$("[data-item]", form).filter((item) => item.open || $("[data-about]", item)).map((item) => item.dataset.item);
  const changed = $$("[data-item] :is(input, textarea)", form).filter((field) => field.value !== field.defaultValue);
  const waiting = Object.keys(memoryOf(form).known).filter((id) => corrected.has(id));
  return { ...Object.fromEntries(changed.map((field) => [field.name, field.value])), opened: [...new Set([...opened, ...waiting])].sort().join(" ") };
}

/** Draws what was read with the player's decisions, and again if drawing it has brought drafts back. */
async function draw(form, { justRead = false } = {}) {
  const [upload, sent, { known, chosen }] = [uploads.get(form), correctionsOf(form), memoryOf(form)];
  drawings.set(form, sent);
  const body = JSON.stringify({ ...sent, known: JSON.stringify(known), chosen: JSON.stringify(chosen) });
  const url = `${form.dataset.reads.replace(/preview$/, "review")}?${new URLSearchParams({ ...upload, ...viewOf(form) })}`;
  const html = await fetchHtml(url, { method: "POST", body }).catch((error) => (justRead ? asRefusal(error) : null));
  if (uploads.get(form) !== upload || drawings.get(form) !== sent || !form.isConnected) return;
  if (html === null) return read(form); // a server that has restarted no longer holds the reading
  if (memoryOf(form).chosen !== chosen) return draw(form, { justRead });
  const before = new Map($$("[data-item]", form).map((item) => [item.dataset.item, item.open]));
  show(form, html);
  const [items, corrected] = [$$("[data-item]", form), correctedItems()];
  for (const item of items) item.open = before.get(item.dataset.item) ?? corrected.has(item.dataset.item);
  if (items.length && !before.has(items[0].dataset.item) && !items.some((item) => item.open)) items[0].open = true;
  rememberShown(form, corrected);
  if (items.length && JSON.stringify(correctionsOf(form)) !== JSON.stringify(sent)) return draw(form, { justRead });
  settle(form);
}

function settle(form) {
  const button = pressed.get(form);
  pressed.delete(form);
  pane(form).removeAttribute("aria-busy");
  if (button?.isConnected && isRead(form)) form.requestSubmit(button);
}

function count(form) {
  const ticked = ticks(form).reduce((sum, tick) => sum + (tick.checked ? Number(tick.dataset.count) : 0), 0);
  $("[data-ticked]", form).textContent = ticks(form).length ? `(${ticked})` : "";
}

const isRead = (form) => Boolean($("[name=upload]", form));

/** Draws the preview again, unless a new reading is on its way. */
const redraw = (form) => form.isConnected && isRead(form) && !reading.has(uploads.get(form)) && draw(form);

export function startImports(root) {
  for (const form of $$("form[data-reads]", root)) (isRead(form) ? draw : read)(form);
}

on("input", "form[data-reads] [data-source]", (source, { target }) => {
  const form = source.closest("form");
  // The last thing chosen or pasted takes over from the others.
  if (target.matches("[type=file], textarea")) for (const input of $$("[type=file]", form)) if (input !== target) input.value = "";
  // Until the new preview is there, the old files cannot be imported.
  $("[name=upload]", form)?.remove();
  uploads.set(form, {});
  if (target.matches("[type=file]")) startAfresh(form);
  if (!filesOf(form).length) $("[name=from_files]", form)?.remove();
  else if (!$("[name=from_files]", form)) pane(form).append(element("input", { type: "hidden", name: "from_files", value: "yes" }));
  pane(form).setAttribute("aria-busy", "true");
  clearRefusals();
  clearTimeout(pause);
  pause = setTimeout(read, target.matches("textarea, [type=text]") ? TYPING_PAUSE_MS : 0, form);
});

// Correcting an item also ticks it.
on("input", ".found [data-item]", (item, { target }) => {
  const tick = $("[type=checkbox]", item.parentElement);
  if (target.value !== target.defaultValue) tick.checked = true;
  decide(tick.form, [tick]);
});

on("input", ".found [name='keep[]']", (tick) => decide(tick.form, [tick]));

function decide(form, changed) {
  choose(form, Object.fromEntries(changed.map((tick) => [tick.value, tick.checked])));
  count(form);
  clearTimeout(correcting);
  correcting = setTimeout(redraw, TYPING_PAUSE_MS, form);
}

on("reset", "form[data-reads]", forget);

// What is stored is what the preview shows, so a press waits until that has caught up with the text.
document.addEventListener(
  "submit",
  (event) => {
    const { target: form, submitter } = event;
    if (!form.matches("[data-reads]")) return;
    const busy = pane(form).hasAttribute("aria-busy");
    if (isRead(form) ? busy || !isShowing(form, sourceOf(form)) : !filesOf(form).length && form.elements.pasted.value.trim()) {
      event.preventDefault();
      event.stopImmediatePropagation();
      if (busy) pressed.set(form, submitter);
      else read(form);
    } else if (submitter?.name === "only") {
      choose(form, { [submitter.value]: undefined });
    }
  },
  true,
);

// Importing files must not end the draft of text that was pasted before them.
document.addEventListener(
  "submit",
  ({ target: form }) => {
    if (!form.matches("[data-reads]") || !filesOf(form).length) return;
    form.elements.pasted.dataset.drafts = "off";
    setTimeout(() => delete form.elements.pasted.dataset.drafts);
  },
  true,
);

document.addEventListener("toggle", ({ target }) => target.matches("[data-item][open]") && !$("[data-about]", target) && redraw(target.closest("form")), true);

// Enter in a name must not import everything.
document.addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Enter" || !event.target.matches("form[data-reads] input:not([type=file])")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  true,
);

on("click", "[data-tick]", ({ form, dataset }) => {
  for (const tick of ticks(form)) tick.checked = dataset.tick === "all";
  decide(form, ticks(form));
});

on("click", "[data-listed]", ({ form, dataset }) => {
  uploads.get(form).listed = dataset.listed;
  redraw(form);
});

on("click", "[data-option]", (button) => {
  const control = $(`[data-source] [name="${button.dataset.option}"]`, button.form);
  control.closest("details").open = true;
  fill(control, button.value);
});

on("click", "[data-point]", ({ form, dataset }) => {
  if (pane(form).hasAttribute("aria-busy")) return;
  clearRefusals();
  read(form, `${dataset.point} ${selectedPlace(form)}`);
});

on("click", "[data-take-back]", ({ form, dataset }, { detail }) => {
  if (detail > 1) return; // the second click of two would land on the next step
  clearRefusals();
  $(".source-lines [role=grid]", form)?.focus({ preventScroll: true });
  setSteps(form, stepsOf(form).filter((_, at) => at !== Number(dataset.takeBack)));
  read(form);
});

function showFrom(form, place) {
  moveView(form, place);
  redraw(form);
}

on("click", "[data-from-line]", ({ form, dataset }) => dataset.fromLine && showFrom(form, { line: dataset.fromLine }));
on("input", "[data-go-to-line]", ({ form, value }) => showFrom(form, { line: value.trim() }));
on("input", "[data-sheet-choice]", ({ form, value }) => showFrom(form, { sheet: value, line: "" }));
