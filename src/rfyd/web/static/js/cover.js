// A file for the book's cover is uploaded at once, and becomes one more choice in the list of pictures.

import { element, on } from "./dom.js";
import { clearRefusals, refuse } from "./notices.js";
import { storePicture } from "./picture-files.js";

on("change", "[data-cover-for]", async (input) => {
  const [file] = input.files;
  if (!file) return;
  const { cover } = input.form.elements;
  const book = input.form.querySelector("button[value=html]");
  clearRefusals();
  book.disabled = input.disabled = true;
  try {
    const hash = await storePicture(file, input.dataset.coverFor);
    cover.append(element("option", { value: hash }, file.name));
    cover.value = hash;
  } catch (error) {
    refuse(input, error.message);
  }
  input.value = "";
  book.disabled = input.disabled = false;
});
