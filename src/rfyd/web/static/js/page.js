// Refetches the page and updates its regions in place. The composer and the dialogs stand outside them.

import { $, $$, base, element, visible } from "./dom.js";
import { restoreDrafts } from "./drafts.js";
import { refocus } from "./focus.js";
import { morph } from "./morph.js";
import { holdPlace } from "./scrolling.js";
import { fetchHtml } from "./server.js";
import { showSwitches } from "./settings.js";
import { unlessRefused } from "./storage.js";

const MOST_HELD = 200; // so that the address stays short enough for a proxy

/** This page's own choices, such as how much of the journal is loaded. The address keeps them for a reload. */
const view = new URLSearchParams(location.search);
let queue = Promise.resolve();
let waiting = null;

export const viewOf = (key) => view.get(key) ?? "";

export function changeView(changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value) view.set(key, value);
    else view.delete(key);
  }
  const search = String(view) && `?${view}`;
  // Safari refuses an address that changes very often.
  if (search !== location.search) unlessRefused(() => history.replaceState(history.state, "", location.pathname + search));
}

/** Refreshes run one at a time, and those that wait share one fetch. */
export function refresh({ follow = false } = {}) {
  waiting ??= queue = queue.catch(() => {}).then(() => {
    waiting = null;
    return update(follow && !view.has("start"));
  });
  return waiting;
}

/** Resolves once no refresh is under way. */
export const refreshed = () => queue.catch(() => {});

/** The address goes by the campaign's name, so that it can be read and kept. */
function followName() {
  const heading = $("#campaign");
  if (!heading || heading.dataset.address === location.pathname) return;
  document.title = `${heading.textContent} · rfyd`;
  unlessRefused(() => history.replaceState(history.state, "", heading.dataset.address + location.search));
}

addEventListener("popstate", followName); // an earlier step may hold a former name

async function update(follow) {
  const held = $$("[data-hash]").slice(-MOST_HELD).map((node) => node.dataset.hash);
  const template = element("template"); // much quicker to fill than a new document
  template.innerHTML = await fetchHtml(`${base || location.pathname}?${view}&held=${held}`);
  const restorePlace = holdPlace();
  const focused = document.activeElement;
  const region = focused.closest("[data-region]");
  for (const each of $$("[data-region]")) morph(each, template.content.getElementById(each.id));
  followName();
  document.dispatchEvent(new Event("redrawn"));
  restoreDrafts();
  showSwitches();
  restorePlace(follow);
  if (region && (!focused.isConnected || !visible(focused))) refocus(region);
}
