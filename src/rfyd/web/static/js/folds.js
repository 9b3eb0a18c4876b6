// Tools in the side panels start folded away, and this device remembers which ones were opened.
//   data-fold="name"  on a <details>. On a phone the tabs do the folding, so these stay open.

import { $$, on } from "./dom.js";
import { recall, remember } from "./storage.js";

const hasTabs = matchMedia("(max-width: 1020px)");

function openFolds() {
  for (const fold of $$("[data-fold]:not([open])")) fold.open = hasTabs.matches || Boolean(recall(`fold:${fold.dataset.fold}`));
}

on("click", "[data-fold] > summary", ({ parentElement: fold }) => {
  remember(`fold:${fold.dataset.fold}`, fold.open ? "" : "open"); // the click has yet to turn it
});

hasTabs.addEventListener("change", openFolds);
document.addEventListener("redrawn", openFolds);
openFolds();
