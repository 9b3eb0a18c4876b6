// First-time help. The page names the tip that fits now, and this device shows it until it is dismissed or its moment passes.

import { $, on } from "./dom.js";
import { refocus } from "./focus.js";
import { recall, remember } from "./storage.js";

const learned = new Set(recall("tips-learned")?.split(" "));

function learn(name) {
  learned.add(name);
  remember("tips-learned", [...learned].join(" "));
}

function showTip() {
  const tip = $("[data-tip]");
  const [name, last] = [tip?.dataset.tip, recall("last-tip")];
  if (last && last !== name) learn(last);
  remember("last-tip", name);
  if (tip) tip.hidden = learned.has(name);
}

on("click", "[data-tip] button", (button) => {
  learn(button.parentElement.dataset.tip);
  showTip();
  refocus();
});

document.addEventListener("redrawn", showTip);
showTip();
