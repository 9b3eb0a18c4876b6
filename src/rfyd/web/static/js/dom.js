// Small helpers for the document.

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

/** The campaign's URL by its id, or "" outside the play screen. */
export const base = document.body.dataset.base ?? "";

/** Children that are strings become text, never markup. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const icon = (name) => parse(`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><use href="#icon-${name}"/></svg>`).body.firstChild;

/** Listens on the document, so that it goes on working as regions are replaced. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

/** Only for HTML that this server rendered. */
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

export const visible = (node) => node.getClientRects().length > 0;

export const isTyping = (node) => node?.matches("textarea, select, input:not([type=radio], [type=checkbox])");

/** AltGr, which types letters on many keyboards, comes as Ctrl+Alt. */
export const isCharacter = (event) => [...event.key].length === 1 && !event.metaKey && (!event.ctrlKey || event.altKey);

/** Safari ends an input method's composition just before the Enter that confirms it, and says so only by this code. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** Typing goes on after what a box holds, not before it. */
export function focusAtEnd(node, options) {
  node.focus(options);
  if (node.matches("textarea, [type=text]")) node.setSelectionRange(node.value.length, node.value.length);
}

/** On a touch screen, focusing a text box throws the keyboard over half of the page. A computer may have no mouse at all. */
export const hasKeyboard = () => !matchMedia("(pointer: coarse)").matches;
