// How much of the journal this device shows. The server marks each part with its level, and the stylesheet hides it.

import { $$, on } from "./dom.js";
import { remember } from "./storage.js";

const root = document.documentElement;
const NEXT = { play: "all", all: "story", story: "play" };

export const showsStoryOnly = () => root.dataset.detail === "story";

on("click", "[data-next-detail]", () => {
  root.dataset.detail = NEXT[root.dataset.detail];
  remember("detail", root.dataset.detail);
});

// A tap on a roll shows its workings, and one on a fight's line shows every blow.
on("click", "#journal .slip", (slip, event) => {
  if (event.target.closest("a, button") || !getSelection().isCollapsed) return;
  const entry = slip.closest(".entry");
  const entries = slip.matches(".bout-line") ? $$(`#journal [data-bout="${entry.dataset.bout}"]`) : [entry];
  const opens = !entry.hasAttribute("data-whole");
  for (const each of entries) each.toggleAttribute("data-whole", opens);
});
