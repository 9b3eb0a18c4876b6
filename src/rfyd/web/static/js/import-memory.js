// What an import dialog remembers from one reading to the next: each item's marks, and the ticks that the player chose.

import { $$ } from "./dom.js";
import { recall, remember, unlessRefused } from "./storage.js";

const held = new Map();
const keyOf = (form) => `import:${form.dataset.reads}`;

export function memoryOf(form) {
  const key = keyOf(form);
  if (!held.has(key)) held.set(key, unlessRefused(() => JSON.parse(recall(key))) ?? { known: {}, chosen: {} });
  return held.get(key);
}

function change(form, changes) {
  const memory = Object.assign(memoryOf(form), changes);
  remember(keyOf(form), JSON.stringify(memory));
}

/** `ticks` holds true or false for an id, or undefined to leave the choice to rfyd again. */
export const choose = (form, ticks) => change(form, { chosen: { ...memoryOf(form).chosen, ...ticks } });

/** An item with a tick or a correction is remembered even while half-typed text hides it. */
export function rememberShown(form, corrected) {
  const { known, chosen } = memoryOf(form);
  // The order of the text tells two items apart that are otherwise the same.
  const items = $$("[data-item]", form).sort((one, other) => one.dataset.place - other.dataset.place);
  const marks = Object.fromEntries(items.map(({ dataset }) => [dataset.item, JSON.parse(dataset.marks)]));
  for (const id of Object.keys(known)) if (id in chosen || corrected.has(id)) marks[id] ??= known[id];
  change(form, { known: marks });
  choose(form, Object.fromEntries($$("[data-chosen]", form).map((tick) => [tick.value, tick.checked])));
}

/** What comes next is no edit of what was there, so only the very same item gets its decisions back. */
export function startAfresh(form) {
  change(form, { known: Object.fromEntries(Object.entries(memoryOf(form).known).map(([id, [whole]]) => [id, [whole]])) });
}

export const rememberSteps = (form, pointed) => change(form, { pointed });

export const forget = (form) => change(form, { known: {}, chosen: {}, pointed: undefined });
