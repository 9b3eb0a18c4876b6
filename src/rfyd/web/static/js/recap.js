// Keeps “Previously” true while it is shown. It is fetched apart from the page, since it holds the player's own note.

import { $, base, on, parse } from "./dom.js";
import { morph } from "./morph.js";
import { holdPlace } from "./scrolling.js";
import { fetchHtml } from "./server.js";

let latest;

async function update() {
  if (!$("#recap")) return;
  const request = fetchHtml(`${base}/dialogs/previously`);
  latest = request;
  const html = await request.catch(() => null);
  if (latest !== request || !$("#recap")) return;
  const restorePlace = holdPlace();
  if (html) morph($("#recap .previously"), $(".previously", parse(html)));
  else $("#recap").remove(); // it may hold words that were taken back
  restorePlace(true);
}

new MutationObserver(update).observe($("#history"), { attributeFilter: ["data-revision", "data-rewoven"] });

on("click", "#recap > header button", () => {
  $("#recap").remove();
  $("main").focus();
});
