// The forms that name a place to sync with. They may hold a password, even inside the address.
// So they keep no draft, and do not go through sending.js, which stores a trace of each write.

import { closeDialog } from "./dialogs.js";
import { $, hasKeyboard, on } from "./dom.js";
import { fieldsOf } from "./forms.js";
import { clearRefusals, refuse, toast } from "./notices.js";
import { refresh } from "./page.js";
import { post } from "./server.js";

const NO_ANSWER = "rfyd did not answer. Check that it is running, and try again.";

on("input", "[data-sync] [data-takes-folders]", (box) => {
  const signIn = $("[data-sign-in]", box.form);
  signIn.hidden = signIn.disabled = !/^\s*https?:/i.test(box.value);
});

on("submit", "form[data-sync]", async (form) => {
  if (form.hasAttribute("aria-busy")) return;
  const button = $(".primary", form);
  const label = button.textContent;
  clearRefusals();
  form.setAttribute("aria-busy", "true");
  button.textContent = "Trying the place…";
  const reply = await post(form.dataset.sync, fieldsOf(form));
  form.removeAttribute("aria-busy");
  button.textContent = label;
  if (!reply?.ok) {
    const field = reply?.field ? form.elements[reply.field] : undefined;
    refuse(form, reply?.error ?? NO_ANSWER, field);
    if (hasKeyboard()) field?.focus({ preventScroll: true });
    return;
  }
  if (form.isConnected) closeDialog(); // by now the player may have opened another
  toast(reply.text);
  await refresh().catch((error) => toast(error.message));
});

on("click", "[data-sync-now]", async (button) => {
  const reply = await post(`${button.dataset.syncNow}/now`, {});
  toast(reply?.text ?? reply?.error ?? NO_ANSWER);
});
