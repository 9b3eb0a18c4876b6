// Copies a post for a forum. A page on plain HTTP has no navigator.clipboard, so it is copied from a box.

import { $, on } from "./dom.js";
import { clearRefusals, refuse } from "./notices.js";

on("click", "[data-forum]", async (button) => {
  const { form } = button;
  const scenes = button.dataset.forum || form.elements.scenes.value.trim() || "last";
  const query = new URLSearchParams({ format: button.value, scenes, detail: form.elements.detail.value });
  const response = await fetch(`${form.dataset.download}?${query}`).catch(() => null);
  const [box, status] = [$("#post"), $("#post-status")];
  box.hidden = true;
  status.textContent = "";
  if (!response?.ok) {
    const { error, cause = error } = response ? await response.json() : { error: "rfyd did not answer." };
    return refuse(form, cause);
  }
  clearRefusals();
  box.value = await response.text();
  if (!box.value) return refuse(form, "There is nothing to post yet.");
  box.hidden = false;
  box.focus();
  box.setSelectionRange(0, box.value.length);
  status.textContent = document.execCommand("copy") ? "Copied. Paste it into your post." : "Your post is selected below. Copy it from there.";
});
