// Search opens with its last words, so that the next match is at hand after a jump. Typing replaces them.

import { $, on } from "./dom.js";
import { drafts } from "./drafts.js";

let words = "";
let lastBox;

on("input", "#search-words", (box) => (words = box.value));

drafts.addEventListener("shown", () => {
  const box = $("#search-words");
  if (!box || box === lastBox) return;
  lastBox = box;
  box.value = words;
  queueMicrotask(() => document.activeElement === box && box.select()); // once the dialog has placed the focus
});
