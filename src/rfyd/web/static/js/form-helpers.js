// Helps to fill a form in: examples, rerolled ideas, and chips that depend on each other.

import { $, $$, base, on } from "./dom.js";
import { fill } from "./fields.js";
import { announce, refuse } from "./notices.js";
import { answerTo } from "./questions.js";
import { fetchHtml } from "./server.js";

const LONGEST_IDEA = 300;

const suggested = new WeakMap();
const KEEP_OR_REPLACE = [{ value: "both", label: "Keep both" }, { value: "replace", label: "Replace it" }];

/** Replaces an earlier idea, but asks before replacing what the player typed. False if they declined. */
async function suggest(id, text) {
  const box = document.getElementById(id);
  const typed = ["", box.defaultValue, suggested.get(box)].includes(box.value) ? "" : box.value.trim();
  const answer = typed ? await answerTo({ question: `You typed: “${typed}”\n\nThe idea is: “${text}”`, choices: KEEP_OR_REPLACE }) : "replace";
  if (!answer) return false;
  const between = box.name === "pieces" ? ", " : box.matches("textarea:not([data-line])") ? "\n" : " ";
  fill(box, answer === "both" ? typed + between + text : text);
  suggested.set(box, text);
  announce(text);
  return true;
}

/** Armour that is chosen for a blank Item becomes that Item, and so cannot land on the next. */
function nameArmor(form) {
  const [armor, item] = [form.elements.armor, $("[data-armor]", form)?.dataset.into];
  const box = item && document.getElementById(item);
  if (!box || (box.value.trim() && !/^(Light|Medium|Heavy) armour$/.test(box.value))) return;
  const name = armor.value === "none" ? "" : `${armor.selectedOptions[0].text} armour`;
  suggested.set(box, name);
  if (name !== box.value) fill(box, name);
}

on("change", "select[name=armor]", (select) => nameArmor(select.form));
document.addEventListener("submit", ({ target: form }) => form.elements.armor?.value !== "none" && nameArmor(form), true);

// An example goes into its box, or into the next empty one of the same name.
on("click", "[data-fill]", (button) => {
  const first = document.getElementById(button.dataset.fill);
  const empty = [...first.form.elements].find((box) => box.name === first.name && !box.value);
  suggest((empty ?? first).id, button.dataset.text ?? button.textContent.trim());
});

on("click", "[data-idea]", async (button) => {
  try {
    const { name, form } = document.getElementById(button.dataset.into);
    const held = new FormData(form).getAll(name).map((text) => ["not", text.slice(0, LONGEST_IDEA)]);
    const idea = JSON.parse(await fetchHtml(`${base}/idea?${new URLSearchParams([["what", button.dataset.idea], ...held])}`));
    const taken = await suggest(button.dataset.into, idea.text);
    if (taken && button.dataset.armor) fill(document.getElementById(button.dataset.armor), idea.armor);
  } catch (error) {
    refuse(button, error.message);
  }
});

// Two scores are swapped by tapping them; a third tap starts over.
on("change", "[data-pair] input", (box) => {
  const ticked = [...box.form.elements].filter((each) => each.checked);
  if (ticked.length > 2) ticked.forEach((each) => (each.checked = each === box));
  if (ticked.length === 2) box.form.requestSubmit();
});

// A number box that shares its name with a row of chips is one more choice in that row, so only one of them holds a value.
const litBefore = new WeakMap();
on("input", "form :is([type=number], [type=radio])", (field) => {
  const row = [...field.form.elements].filter((each) => each.name === field.name);
  const [box, lit] = [row.find((each) => each.type === "number"), row.find((each) => each.checked)];
  if (!box) return;
  if (lit) litBefore.set(box, lit);
  if (field !== box) fill(box, "");
  else if (litBefore.has(box)) litBefore.get(box).checked = !box.value;
});

// These run on the click, so that the preview, which follows the input, sees their result.
on("click", ".one-of input", (box) => $$("input", box.closest(".one-of")).forEach((each) => (each.checked &&= each === box)));
on("click", "[data-at-least-one] input", (box, event) => {
  if (!$$("input:checked", box.closest("fieldset")).length) event.preventDefault();
});
