// A form's refusal, in the form's own words and beside the field that it is about.
// A form shows the cause without the advice. Its fields are a play line's keys, so each key gives way to its label.

import { hasKeyboard, visible } from "./dom.js";
import { isTyped, labelOf, unfold, valueOf } from "./fields.js";
import { refuse } from "./notices.js";

const QUOTED = /(“[^”]*”)/; // the player's own words, which stay as they are
const KEY = /\b([a-z_]+)=([\w-]*)|^[a-z_]+(?= )|\b[a-z]+_[a-z_]+\b/g;

const fieldsOf = (form) => [...(form?.elements ?? [])].filter((each) => each.matches("input:not([type=hidden]), textarea, select"));
const isBlank = (field) => ["", "[]"].includes(valueOf(field).trim());

/** Of several fields with this name, the last that was filled in. */
function fieldNamed(form, key) {
  const named = fieldsOf(form).filter((each) => each.name.replace("[]", "") === key);
  return named.findLast((each) => !isBlank(each)) ?? named[0];
}

/** The words to show, and the fields that they name. */
export function inFormWords(form, { error, cause = error, field: key }) {
  const named = [fieldNamed(form, key)].filter(Boolean);
  if (named.length && isBlank(named[0])) return { text: `${isTyped(named[0]) ? "Fill in" : "Choose under"} “${labelOf(named[0])}”.`, named };
  function reword(whole, key = whole, value) {
    const field = fieldNamed(form, key);
    if (field) named.push(field);
    if (!field && value === undefined) return whole;
    return `“${[field ? labelOf(field) : key.replaceAll("_", " "), value].filter(Boolean).join(": ")}”`;
  }
  const parts = cause.split(QUOTED);
  return { text: parts.map((part) => (QUOTED.test(part) ? part : part.replace(KEY, reword))).join(""), named };
}

/** In a form of one field, that is where any mending is done. */
function onlyField(form) {
  const [field, other] = fieldsOf(form);
  return field && !other && isTyped(field) && !field.matches("[type=file]") && !isBlank(field) ? field : undefined;
}

export function refuseForm(control, form, reply) {
  if (reply.lost || reply.kind === "storage") return refuse(control, reply.error);
  const { text, named } = inFormWords(form, reply);
  const field = named.find((each) => each.hasAttribute("data-unsaved")) ?? named[0] ?? onlyField(form);
  if (field) unfold(field);
  refuse(control, text, field);
  if (field && visible(field) && hasKeyboard()) field.focus({ preventScroll: true });
}
