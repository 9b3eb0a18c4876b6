// Keeps the reader's place in the journal while it changes.

import { $, $$ } from "./dom.js";

const NEAR_END = 80;
const MARGIN = 12;
const scroller = $("#reading");
const offset = (node) => node.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
const latestEntry = () => $$("#journal > article").at(-1);
const isInView = (node) => offset(node) >= 0 && offset(node) + node.offsetHeight <= scroller.clientHeight + 1;
let topForWaiting; // where a tall waiting card was last shown. A reader who is still there is following the game.

/** Whether the newest entry can be read without scrolling. */
export const isLatestInView = () => !latestEntry()?.offsetHeight || offset(latestEntry()) > -latestEntry().offsetHeight / 2 || Boolean($("#board"));

/** To the end, but not past the top of the newest entry, unless what the game waits for would be cut off. */
export function showLatest() {
  if (!scroller) return;
  if ($("#stage").style.paddingBottom) $("#stage").style.paddingBottom = "";
  const waiting = $("#stage .grave") ?? $("#board") ?? $("#stage .golden") ?? $("#stage [data-current]") ?? $("#stage .stage-card:last-child");
  const topOf = (node) => scroller.scrollTop + offset(node) - MARGIN;
  const wanted = [latestEntry()?.offsetHeight ? topOf($("header.part", latestEntry()) ?? latestEntry()) : Infinity];
  const bottomOf = (node) => topOf(node) + node.offsetHeight + 2 * MARGIN - scroller.clientHeight;
  if (waiting) wanted.push(Math.min(topOf(waiting), bottomOf(waiting)), bottomOf($(".primary, .suggested", waiting) ?? waiting));
  if ($("#premise") && !waiting && latestEntry()) wanted.push(bottomOf(latestEntry())); // the first screen reaches the scene
  const note = !$("#board") && $("#recap .reminder"); // a returning player must see it, whatever else is cut off
  if (note) wanted.push(bottomOf(note));
  // However large the party, the dice that the choice is about stay in sight.
  const dice = waiting && ($("#prompt", waiting) ?? $(".piles", waiting));
  scroller.scrollTop = Math.min(...[note, dice].filter(Boolean).map(topOf), scroller.scrollHeight, Math.max(...wanted));
  topForWaiting = waiting && scroller.scrollTop;
}

/**
 * Call it as a control in the journal's column is pressed. The function returned scrolls that control back under the
 * pointer, and says whether it could. It does not when the control is gone, or the game now waits for something else.
 */
export function holdControl(control) {
  if (!scroller?.contains(control) || !isInView(control)) return () => false;
  const [top, waiting] = [control.getBoundingClientRect().top, $$("#stage > *")];
  return () => {
    if (!control.isConnected || $$("#stage > *").some((card) => !waiting.includes(card))) return false;
    const wanted = scroller.scrollTop + control.getBoundingClientRect().top - top;
    // A short journal has no room to scroll in, so the stage makes some.
    const stage = $("#stage");
    const room = scroller.scrollTop + offset(stage) + stage.offsetHeight - (parseFloat(stage.style.paddingBottom) || 0);
    stage.style.paddingBottom = `${Math.max(0, wanted + scroller.clientHeight - room)}px`;
    scroller.scrollTop = wanted;
    return true;
  };
}

export function showFirst() {
  scroller.scrollTop = 0;
  $("#journal > article")?.focus({ preventScroll: true });
}

/** Call before a change; the function returned puts the reader back. */
export function holdPlace() {
  if (!scroller) return () => {};
  const focused = document.activeElement;
  const busy = focused !== scroller && scroller.contains(focused) && offset(focused) < scroller.clientHeight && offset(focused) > 0;
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END || scroller.scrollTop === topForWaiting;
  const parts = $$("#journal > article, #stage");
  const inView = parts.slice(parts.findLastIndex((node) => node.offsetHeight && offset(node) + node.offsetHeight <= 0) + 1).filter((node) => node.offsetHeight);
  const anchors = (busy && !focused.matches(".turn-page") ? [focused, ...inView] : inView).map((node) => [node, offset(node)]);
  return (follow) => {
    if (follow && atEnd && !busy) return showLatest();
    const [anchor, was] = anchors.find(([node]) => node.isConnected) ?? [];
    if (anchor) scroller.scrollTop += offset(anchor) - was;
  };
}

// When the composer grows, a panel opens or the keyboard rises, the end of the page stays in view above it.
let height = scroller?.clientHeight;
if (scroller) {
  new ResizeObserver(() => {
    const wasAtEnd = scroller.scrollHeight - scroller.scrollTop - height < NEAR_END;
    if (wasAtEnd && scroller.clientHeight < height && !$("#stage").style.paddingBottom) scroller.scrollTop += height - scroller.clientHeight;
    height = scroller.clientHeight;
  }).observe(scroller);
}
