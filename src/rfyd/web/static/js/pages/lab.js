// The conflict lab. A changed control redraws one conflict's figures at once, and the run's follow step by step.

import "../main.js";
import { $, $$, element, on, parse } from "../dom.js";
import { morphChildren } from "../morph.js";
import { announce, clearRefusals, refuse } from "../notices.js";
import { fetchHtml } from "../server.js";
import { unlessRefused } from "../storage.js";

const MISTAKE_PAUSE_MS = 700; // half-typed numbers are no mistake yet
const RUN_PAUSE_MS = 150;
const lab = $("#lab");
const { address } = lab.dataset;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let latest = 0; // the newest change. Replies to older ones are dropped.
let drawing = Promise.resolve(); // changes made meanwhile, such as quick keys, share the next request
let working = Promise.resolve(); // the run's step that the server is busy with, which cannot be called back

/** Playing and saving take what is on screen, so a mistake there is refused, and a change counts before its figures come. */
function aimButtons(fields) {
  for (const button of $$("[data-plays]")) button.dataset.dialog = `${address}/play?${new URLSearchParams({ ...fields, variant: button.dataset.plays })}`;
  const saving = $("#lab-head form");
  for (const old of $$("input", saving)) old.remove();
  saving.prepend(...Object.entries(fields).map(([name, value]) => element("input", { type: "hidden", name, value })));
}

async function redraw(control, changes = {}) {
  const turn = ++latest;
  const fields = Object.fromEntries(new FormData($("#lab-controls")));
  const query = new URLSearchParams({ ...fields, ...changes });
  aimButtons(fields);
  $("#lab-run").setAttribute("aria-busy", "true");
  await Promise.allSettled([drawing]);
  if (turn !== latest) return;
  try {
    const fresh = parse(await (drawing = fetchHtml(`${address}/conflict?${query}`))).body;
    if (turn !== latest) return;
    $("#lab-run", fresh).dataset.held = "";
    clearRefusals();
    morphChildren(lab, fresh);
  } catch (error) {
    if (control.type === "text") await pause(MISTAKE_PAUSE_MS);
    if (turn !== latest) return;
    $("#lab-conflict").setAttribute("aria-busy", "true");
    return refuse(control, error.message, control.type === "text" ? control : undefined);
  }
  announce([...lab.querySelectorAll(".lab-card")].map((card) => `${$("h3", card).textContent}: ${$(".lab-risk", card).textContent}.`).join(" "));
  follow(turn, RUN_PAUSE_MS);
}

/** Puts the comparison into the address, and then asks for the run, until a newer change makes that pointless. */
async function follow(turn, wait) {
  const { search } = $("#lab-head").dataset;
  unlessRefused(() => history.replaceState(history.state, "", `${address}?${search}`));
  await Promise.allSettled([pause(wait), working]);
  try {
    for (let step = 0; turn === latest; step++) {
      const html = await (working = fetchHtml(`${address}/run?${search}&step=${step}`));
      if (!html || turn !== latest) continue;
      morphChildren($("#lab-run"), parse(html).body);
      return $("#lab-run").removeAttribute("aria-busy");
    }
  } catch (error) {
    if (turn === latest) refuse($("#lab-run h2"), error.message);
  }
}

on("input", "#lab-controls", (_, event) => redraw(event.target));

// A button adds a variant from a starting point, or with no value takes its variant away.
on("click", "[data-variant]", async (button) => {
  const { value, dataset: { variant } } = button;
  await redraw(button, { [variant]: value });
  const added = value && $(`#variant-${variant}`);
  if (button.isConnected && !added) return;
  if (added) {
    added.open = true;
    $("#add-variant")?.removeAttribute("open");
  }
  $("summary", added || $("#add-variant"))?.focus();
});

// Where the controls stand beside the figures, there is room to show the first variant's.
if (getComputedStyle($("#lab-controls")).position === "sticky") $(".variant:has(select)")?.setAttribute("open", "");
follow(latest, 0);
