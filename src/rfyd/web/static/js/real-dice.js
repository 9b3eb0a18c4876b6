// Asks for the faces of real dice. A box moves on by itself once its face is certain, and the last one ends the prompt.

import { $$, element, hasKeyboard } from "./dom.js";
import { ask, question } from "./questions.js";

const MOST_AT_ONCE = 36;
const FATE_FACES = ["+", "0", "-"];
const SEPARATORS = ["Enter", "Tab", " ", ","];
const HABIT_MS = 3000;
let movedOnAt = -Infinity;

// A player who types a face often adds Enter, Tab or a space. The box has moved on by then, so that key is spent.
document.addEventListener(
  "keydown",
  (event) => {
    if (event.timeStamp - movedOnAt < HABIT_MS && SEPARATORS.includes(event.key) && !event.shiftKey) {
      event.preventDefault();
      event.stopImmediatePropagation();
      if (event.key !== "Enter") return; // ", " and " Enter" are habits too
    }
    movedOnAt = -Infinity;
  },
  true,
);
for (const type of ["pointerdown", "input"]) document.addEventListener(type, () => (movedOnAt = -Infinity), true);

/** With `groups`, the boxes stand in labelled columns, and fill one column at a time. */
function laidOut(boxes, groups) {
  const each = boxes.length / groups.length;
  if (!Number.isInteger(each)) return element("div", { class: "faces" }, ...boxes);
  const columns = groups.map((name, at) => {
    const own = boxes.slice(at * each, (at + 1) * each);
    own.forEach((box, place) => box.setAttribute("aria-label", `${name}, die ${place + 1} of ${each}`));
    return element("div", { class: "column" }, element("span", { class: "kicker", "aria-hidden": "true" }, name), ...own);
  });
  return element("div", { class: "faces" }, ...columns);
}

/** The faces that the player rolled, or null if they gave up. */
export async function facesFor({ die, purpose, count, groups = [] }) {
  const fate = die === "dF";
  const sides = Number(die.slice(1));
  const isZeros = (text) => die === `d1${text}` && /^0+$/.test(text); // a d10 shows its 10 as 0, and a d100 its 100 as 00
  const isFace = (text) => (fate ? FATE_FACES.includes(text) : isZeros(text) || (/^\d+$/.test(text) && +text >= 1 && +text <= sides));
  // A 1 on a d20 may yet become a 17.
  const isCertain = (text) => isFace(text) && (fate || isZeros(text) || text.length >= String(sides).length || +text * 10 > sides);
  const boxes = Array.from({ length: Math.min(count, MOST_AT_ONCE) }, (_, at) =>
    element("input", { "aria-label": `Die ${at + 1} of ${count}`, inputmode: hasKeyboard() || sides > 20 ? "numeric" : "none", autocomplete: "off", required: "" }),
  );
  let current = boxes[0];

  function put(box, text) {
    box.value = text;
    box.setCustomValidity(isFace(text) ? "" : fate ? "A Fate die shows +, 0 or -." : `A ${die} shows 1 to ${sides}.`);
  }

  function moveOn(box) {
    const next = boxes.slice(boxes.indexOf(box)).concat(boxes).find((each) => !isFace(each.value));
    if (next) next.focus();
    else question.close("yes");
  }

  /** Several faces, typed or pasted into one box, fill the boxes from there on. */
  function spread(box) {
    const typed = box.value.match(fate || sides < 10 ? /[^\s,;]/g : /[^\s,;]+/g) ?? [""];
    const ended = /[\s,;]$/.test(box.value);
    const room = boxes.slice(boxes.indexOf(box));
    if (typed.length > room.length) return put(box, box.value);
    typed.forEach((text, at) => put(room[at], text));
    if (!typed.every(isFace) || !(ended || isCertain(typed.at(-1)))) return room[typed.length - 1].focus();
    moveOn(box);
    movedOnAt = performance.now();
  }

  for (const box of boxes) {
    box.addEventListener("focus", () => (current = box).select());
    box.addEventListener("input", () => spread(box));
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !isFace(box.value)) return;
      event.preventDefault();
      moveOn(box);
    });
  }

  const faces = fate ? FATE_FACES : sides <= 20 ? Array.from({ length: sides }, (_, at) => String(at + 1)) : [];
  const pad = element("div", { class: "pad" }, ...faces.map((face) => element("button", { type: "button" }, face)));
  for (const key of $$("button", pad)) {
    key.addEventListener("click", () => {
      put(current, key.textContent);
      moveOn(current);
    });
  }
  const title = fate ? `Roll ${count} Fate ${count > 1 ? "dice" : "die"}` : `Roll ${count > 1 ? count : "a "}${die}`;
  const content = [element("p", {}, purpose ? `For ${purpose}.` : "Type what it shows."), laidOut(boxes, groups), pad];
  return (await ask(title, content, [{ value: "yes", label: "Use these" }])) && boxes.map((box) => box.value);
}
