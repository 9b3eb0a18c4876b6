// A button with data-hand-on opens that dialog, and gives it the file that was chosen in the button's own form.

import { openDialog } from "./dialogs.js";
import { $, on } from "./dom.js";

on("click", "[data-hand-on]", async (button) => {
  const carried = new DataTransfer();
  carried.items.add($("input[type=file]", button.form).files[0]);
  await openDialog(button.dataset.handOn, button);
  const input = $("#dialog [data-source] input[type=file]");
  if (!input) return; // it could not be opened, and the refusal is showing
  input.files = carried.files;
  input.dispatchEvent(new Event("input", { bubbles: true }));
});
