// What the player has said of an import's source, as steps of the `point` option, and which of its lines are in view.

import { $, element } from "./dom.js";
import { memoryOf, rememberSteps } from "./import-memory.js";
import { morphChildren } from "./morph.js";
import { showSelection, unselect } from "./source-selection.js";

const SAYINGS = { table: "A table", rolls: "The rolls", columns: "A table in each column", name: "The name" };
const views = new WeakMap(); // for each form: which source it shows, and from which sheet and line

/** Tells one paste, or one choice of files, from another. */
export function fingerprint(files, pasted) {
  const text = files.length ? files.map(({ name, size, lastModified }) => [name, size, lastModified]).join() : pasted;
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return `${text.length}:${hash}`;
}

export const stepsOf = (form) => memoryOf(form).pointed?.steps ?? [];

export const viewOf = (form) => ({ sheet: views.get(form)?.sheet ?? "", line: views.get(form)?.line ?? "" });

export const moveView = (form, place) => Object.assign(views.get(form), place, { moved: true });

export const isShowing = (form, source) => views.get(form)?.source === source;

/** Steps and selections name places, which mean nothing in another source. */
export function turnTo(form, source) {
  if (!isShowing(form, source)) {
    views.set(form, { source });
    unselect(form);
  }
  if (stepsOf(form).length && memoryOf(form).pointed.source !== source) setSteps(form, []);
  else showSteps(form);
}

export function setSteps(form, steps) {
  rememberSteps(form, { source: views.get(form).source, steps });
  showSteps(form);
}

function showSteps(form) {
  const items = stepsOf(form).map((step, at) => {
    const [what, place] = step.split(/ (.*)/s);
    const words = `${SAYINGS[what]}: ${place}`;
    const back = element("button", { type: "button", class: "quiet", "data-take-back": at, "aria-label": `Take back “${words}”` }, "Take back");
    return element("li", {}, element("span", {}, words), back);
  });
  morphChildren($(".pointed", form), element("ol", {}, ...items));
}

/** Moves the source out of a fresh preview, and into its own pane. */
export function showSource(form, fresh) {
  morphChildren($("[data-source-pane]", form), element("div", {}, $("#source", fresh) ?? ""));
  showSelection(form);
  const [view, sheets] = [views.get(form), $("[data-sheet-choice]", form)];
  if (sheets) sheets.value = $(".source-lines table", form).dataset.sheet;
  if (view.moved) $(".source-lines", form)?.scrollTo(0, 0);
  view.moved = false;
}
