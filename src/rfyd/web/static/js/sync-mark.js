// The mark that says how syncing stands. The server gives its state, in the attributes of #sync.

import { $, element, icon } from "./dom.js";
import { refresh } from "./page.js";
import { fetchHtml, post } from "./server.js";

const POLL_MS = 2000;
const GRACE_MS = 8000; // every move waits a moment to be sent, which is not worth showing
const holder = $("#sync");
const polls = Boolean($("#sync-polls"));
let grace;
let timer;

function draw() {
  const { kind, words, address } = holder.dataset;
  if (kind === "off") return holder.replaceChildren();
  const attributes = { type: "button", "aria-haspopup": "dialog", "data-dialog": `${address}?mend=1`, "data-keep": "" };
  const button = $("button", holder) ?? holder.appendChild(element("button", attributes));
  if (button.dataset.kind === kind) return;
  button.dataset.kind = kind;
  button.title = button.ariaLabel = words;
  button.replaceChildren(icon(kind), element("span", {}, words));
}

function show() {
  clearTimeout(grace);
  if (holder.dataset.kind === "waiting" && $("[data-kind=up-to-date]", holder)) grace = setTimeout(draw, GRACE_MS);
  else draw();
}

const stateAt = async (address) => JSON.parse(await fetchHtml(`${address}/mark`));

/** Only the words of an open dialog change, so that its fields stay as they are. */
async function updateDialog(line) {
  const { kind, words, cause } = await stateAt(line.dataset.address);
  const text = `${words || "Not syncing"}. ${cause}`;
  if (line.textContent === text) return;
  line.dataset.kind = kind;
  line.replaceChildren(element("b", {}, `${words || "Not syncing"}.`), ` ${cause}`);
}

async function update() {
  const { kind, words, stamp } = await stateAt(holder.dataset.address);
  if (kind !== holder.dataset.kind) {
    Object.assign(holder.dataset, { kind, words });
    show();
  }
  if (polls && stamp !== holder.dataset.stamp) await refresh();
  if ($("#sync-state")) await updateDialog($("#sync-state"));
}

/** A failed request changes nothing: the next one is soon made. */
async function poll() {
  timer = undefined;
  if (document.hidden) return;
  await update().catch(() => {});
  pollLater();
}

function pollLater() {
  if (polls && holder.dataset.kind !== "off") timer ??= setTimeout(poll, POLL_MS);
}

/** Another tab may have set a place meanwhile. */
async function comeBack() {
  if (document.hidden || !polls) return;
  await update().catch(() => {});
  if (holder.dataset.kind !== "off") post(`${holder.dataset.address}/now`, {});
  pollLater();
}

if (holder) {
  document.addEventListener("redrawn", show);
  document.addEventListener("redrawn", pollLater);
  document.addEventListener("visibilitychange", comeBack);
  document.addEventListener("synced", () => update().catch(() => {})); // the pocket app says so, and needs no polling
  addEventListener("online", comeBack);
  draw();
  pollLater();
}
