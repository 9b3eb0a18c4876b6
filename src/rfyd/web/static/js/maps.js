// Dragging a place or a pin, putting a new pin on a picture, and zooming and panning a map.

import { openDialog } from "./dialogs.js";
import { $, $$, base, on } from "./dom.js";
import { drafts } from "./drafts.js";
import { announce, toast } from "./notices.js";
import { refresh } from "./page.js";
import { send } from "./sending.js";

const MAP_SIZE = 1000;
const WOBBLE = 6; // pixels that a tap can move and still be a tap
const SNAP = 10;
const WIDEST = 6; // times its first width
let drag = null;
let dragged = false;

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
const isPicture = (map) => "on" in map.dataset;

/** The map's own coordinates under the pointer. */
function spotUnder({ clientX, clientY }, map) {
  const sheet = $(".map-sheet", map);
  if (!isPicture(map)) return new DOMPoint(clientX, clientY).matrixTransform(sheet.getScreenCTM().inverse());
  const { left, top, width, height } = sheet.getBoundingClientRect();
  return { x: (MAP_SIZE * (clientX - left)) / width, y: (MAP_SIZE * (clientY - top)) / height };
}

function moveMarker(event) {
  const { map, marker, grip } = drag;
  const [under, frame] = [spotUnder(event, map), map.getBoundingClientRect()];
  if (event.clientX !== clamp(event.clientX, frame.left, frame.right) || event.clientY !== clamp(event.clientY, frame.top, frame.bottom)) {
    map.scrollBy(Math.sign(event.clientX - clamp(event.clientX, frame.left, frame.right)) * SNAP, Math.sign(event.clientY - clamp(event.clientY, frame.top, frame.bottom)) * SNAP);
  }
  drag.spot = {};
  for (const axis of ["x", "y"]) {
    const free = under[axis] + grip[axis];
    drag.spot[axis] = isPicture(map) ? Math.round(clamp(free, 0, MAP_SIZE)) : Math.round(free / SNAP) * SNAP;
    marker.parentNode.setAttribute(axis, isPicture(map) ? `${(100 * drag.spot[axis]) / MAP_SIZE}%` : drag.spot[axis]);
  }
  for (const path of $$(`[data-ends~="${marker.dataset.page}"]`, map)) {
    const ends = path.dataset.ends.split(" ").map((id) => $(`#marker-${id}`, map));
    path.setAttribute("d", `M${ends.map((end) => `${end.getAttribute("x")} ${end.getAttribute("y")}`).join("L")}`);
  }
}

async function put({ map, marker, spot }) {
  const fields = { name: marker.dataset.name, ...spot, ...(isPicture(map) && { on: map.dataset.on }) };
  const reply = await send(`${base}/moves`, { move: "put", fields });
  await refresh().catch(() => {}); // which also puts it back after a refusal
  if (reply) reply.ok ? announce(reply.text) : toast(reply.cause ?? reply.error);
}

on("pointerdown", ".map", (map, event) => {
  const marker = event.target.closest(".marker");
  dragged = false;
  // A finger pans by scrolling, and a mouse may be on the scroll bar.
  if (event.button || !event.isPrimary || (!marker && (event.pointerType !== "mouse" || event.target === map))) return;
  const under = spotUnder(event, map);
  drag = { map, marker, from: event, scroll: [map.scrollLeft, map.scrollTop], grip: marker && { x: marker.dataset.x - under.x, y: marker.dataset.y - under.y } };
});

document.addEventListener("pointermove", (event) => {
  if (event.pointerId !== drag?.from.pointerId) return;
  const [across, down] = [event.clientX - drag.from.clientX, event.clientY - drag.from.clientY];
  dragged ||= Math.hypot(across, down) > WOBBLE;
  if (dragged && drag.marker) moveMarker(event);
  else if (dragged) drag.map.scrollTo(drag.scroll[0] - across, drag.scroll[1] - down);
});

document.addEventListener("pointerup", () => {
  if (drag?.spot) put(drag);
  drag = null;
  setTimeout(() => (dragged = false));
});

document.addEventListener("pointercancel", () => {
  if (drag?.spot) refresh().catch(() => {});
  drag = null;
});

// Browsers pay no heed to `touch-action` on the parts of an SVG.
$("#page-panel").addEventListener("touchmove", (event) => drag?.marker && event.preventDefault(), { passive: false });
// The end of a drag is no tap.
document.addEventListener("click", (event) => dragged && event.preventDefault(), true);

on("click", ".map.pictured", (map, event) => {
  if (event.defaultPrevented || !event.target.closest(".map-sheet") || event.target.closest(".marker")) return;
  const { x, y } = spotUnder(event, map);
  openDialog(`put?${new URLSearchParams({ on: map.dataset.onId, x: Math.round(x), y: Math.round(y) })}`, map);
});

on("click", "[data-zoom]", (button) => {
  const map = $("#page .map");
  const sheet = $(".map-sheet", map);
  const before = sheet.getBoundingClientRect();
  const middle = [map.scrollLeft + map.clientWidth / 2, map.scrollTop + map.clientHeight / 2];
  const width = clamp(before.width * button.dataset.zoom, map.clientWidth, WIDEST * (sheet.getAttribute("width") ?? map.clientWidth));
  sheet.style.width = `${width}px`;
  map.scrollTo((middle[0] * width) / before.width - map.clientWidth / 2, (middle[1] * width) / before.width - map.clientHeight / 2);
});

/** The drawn map follows the party when it opens and when the party moves, and otherwise stays where it was left. */
let followed;
function followParty() {
  const [map, here] = [$("#page .map.drawn"), $("#page .drawn .here .spot")];
  if (here === followed || !map?.clientWidth) return;
  followed = here;
  if (!here) return;
  const [frame, spot] = [map.getBoundingClientRect(), here.getBoundingClientRect()];
  map.scrollBy(spot.left + spot.width / 2 - frame.left - frame.width / 2, spot.bottom - frame.top - frame.height / 2);
}

document.addEventListener("page-opened", followParty);
drafts.addEventListener("shown", followParty); // which follows every refresh
followParty();
