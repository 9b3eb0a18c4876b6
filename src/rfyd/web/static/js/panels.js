// The panels beside the story: the tabs of a phone, and the page or map that is open.
//   data-page="id"  opens that page; "map" opens the map

import { closeDialog } from "./dialogs.js";
import { $, $$, hasKeyboard, on, visible } from "./dom.js";
import { refocus } from "./focus.js";
import { clearRefusals, toast } from "./notices.js";
import { changeView, refresh, viewOf } from "./page.js";
import { holdPlace, showLatest } from "./scrolling.js";

const panel = $("#page-panel");
const trail = []; // the pages that Back returns to
let opener;

function show(name) {
  document.body.dataset.panel = name;
  for (const tab of $$("[data-panel-tab]")) tab.setAttribute("aria-pressed", tab.dataset.panelTab === name);
}

/** The journal stays where it is, and so does whatever is being written. */
async function turnTo(page) {
  const was = viewOf("page");
  clearRefusals();
  changeView({ page, before: "" });
  try {
    await refresh();
  } catch (error) {
    changeView({ page: was });
    return toast(error.message);
  }
  if (viewOf("page") !== page) return;
  const restorePlace = holdPlace();
  show("page");
  restorePlace(hasKeyboard());
  panel.scrollTop = 0;
  $("h2", panel).focus({ preventScroll: true });
  document.dispatchEvent(new Event("page-opened"));
}

function closePage() {
  const restorePlace = holdPlace();
  trail.length = 0;
  changeView({ page: "", before: "" });
  show("");
  $("#page").replaceChildren();
  restorePlace(false);
}

function closeAndRefocus() {
  closePage();
  if (opener?.isConnected && visible(opener)) opener.focus({ preventScroll: true });
  else refocus();
}

on("click", "[data-page]", (link, event) => {
  if (event.defaultPrevented || (link.href && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
  event.preventDefault();
  if (!panel.contains(link)) opener = link;
  if (link.closest("#dialog")) closeDialog();
  if (viewOf("page") && viewOf("page") !== link.dataset.page) trail.push(viewOf("page"));
  turnTo(link.dataset.page);
});
on("click", "[data-page-back]", () => (trail.length ? turnTo(trail.pop()) : closeAndRefocus()));
on("click", "[data-page-close]", closeAndRefocus);
on("keydown", "#page-panel", (_, event) => {
  if (event.key !== "Escape") return;
  event.preventDefault();
  closeAndRefocus();
});

// On a phone an open panel leaves the journal a line or two, so it gives way to the passage that was asked for.
on("click", "[data-show=first]", () => visible($(".tabs")) && closePage());

on("click", "[data-panel-tab]", (tab) => {
  const name = tab.getAttribute("aria-pressed") === "true" ? "" : tab.dataset.panelTab;
  closePage();
  show(name);
  showLatest();
});
