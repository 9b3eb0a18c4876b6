// Follows the campaign's revisions. Only a visible tab holds a stream: six open ones would stall the browser.

import { reloadDialog } from "./dialogs.js";
import { $, $$, base } from "./dom.js";
import { announce, toast } from "./notices.js";
import { refresh, refreshed } from "./page.js";
import { writesAnswered } from "./server.js";

const RETRY_MS = 1000;
const SILENCE_MS = 25000;
const LOST = "Connection lost. Reconnecting… What you have typed is safe.";
let stream;
let streamed; // the campaign's address when the stream was opened
let timer;

function showConnection(trouble) {
  $("#connection").textContent = trouble;
}

function reconnectIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(connect, delay);
}

/** This page's own move refreshes it anyway, so news of that move, or of an earlier one, fetches nothing. */
async function holds(revision) {
  await writesAnswered();
  await refreshed();
  return Number($("#history").dataset.revision) >= revision;
}

async function catchUp() {
  const known = new Set($$("#journal > article, #talk li").map((node) => node.id));
  await refresh({ follow: true });
  showConnection("");
  if ($("#dialog[open] [data-live]")) await reloadDialog();
  const isNews = (node) => node && !known.has(node.id) && node.dataset.author !== document.body.dataset.player;
  const [entry, said] = [$$("#journal > article").at(-1), $$("#talk li").at(-1)];
  if (entry && !known.has(entry.id)) $("#recap")?.remove(); // it is out of date
  if (isNews(entry)) announce(entry.innerText);
  if (isNews(said)) toast(said.textContent);
}

function troubled(error) {
  showConnection(error.refused ? error.message : LOST);
  stream.close();
  reconnectIn(RETRY_MS);
}

function connect() {
  stream?.close();
  clearTimeout(timer);
  if (document.hidden) return;
  reconnectIn(SILENCE_MS);
  const own = (stream = new EventSource(`${base}/stream`));
  streamed = $("#campaign").dataset.address;
  stream.addEventListener("pulse", () => reconnectIn(SILENCE_MS));
  // A message tells of a higher revision. "stale" tells of anything else, such as who is here.
  stream.addEventListener("message", async (event) => {
    reconnectIn(SILENCE_MS);
    if (!(await holds(Number(event.data)))) catchUp().catch(troubled);
  });
  stream.addEventListener("stale", () => {
    reconnectIn(SILENCE_MS);
    catchUp().catch(troubled);
  });
  // A fetch tells why the stream failed, which the stream itself does not.
  stream.addEventListener("error", () => refresh().then(() => stream === own && troubled({}), troubled));
}

if ("stream" in document.body.dataset) {
  document.addEventListener("visibilitychange", connect);
  // A stream watches one file, which a rename moves.
  document.addEventListener("redrawn", () => $("#campaign").dataset.address !== streamed && connect());
  addEventListener("online", connect);
  addEventListener("offline", () => troubled({}));
  addEventListener("pagehide", () => stream?.close());
  addEventListener("pageshow", (event) => event.persisted && connect());
  connect();
}
