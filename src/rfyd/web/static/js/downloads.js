// A file is fetched, not followed, so that a refusal shows beside its form instead of replacing the page.

import "./cover.js";
import "./posting.js";
import { element, on } from "./dom.js";
import { fieldsOf } from "./forms.js";
import { clearRefusals, refuse, toast } from "./notices.js";
import { ask } from "./questions.js";

// An app on the home screen of an iPhone or iPad may be unable to download, so its files go to the share sheet.
const INSTALLED_ON_IOS = navigator.standalone === true && navigator.maxTouchPoints > 0;

/** "shared", "cancelled", or null where there is no share sheet or it refuses. */
async function share(blob, name) {
  // Chrome shares only a few kinds of file, and JSON is not among them. rfyd knows a copy by its content.
  const files = [INSTALLED_ON_IOS ? new File([blob], name, { type: blob.type }) : new File([blob], `${name}.txt`, { type: "text/plain" })];
  if (!navigator.canShare?.({ files })) return null;
  // The sheet opens only just after a tap, and a large file takes longer than that to make.
  const tapLapsed = navigator.userActivation?.isActive === false;
  if (tapLapsed && !(await ask("Your file is ready", [element("p", {}, name)], [{ value: "share", label: "Choose where it goes" }]))) return "cancelled";
  return navigator.share({ files }).then(
    () => "shared",
    (error) => (error.name === "AbortError" ? "cancelled" : null),
  );
}

function save(blob, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
}

/** Saves the file at `url`, or offers it to the share sheet. A refusal is shown beside `control`. */
export async function download(url, control, { shared = false } = {}) {
  const response = await fetch(url).catch(() => null);
  if (!response?.ok) {
    const { error, cause = error } = response ? await response.json() : { error: "rfyd did not answer." };
    return refuse(control, cause);
  }
  clearRefusals();
  const blob = await response.blob();
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  const sent = shared || INSTALLED_ON_IOS ? await share(blob, name) : null;
  if (sent === "cancelled") return;
  if (!sent) save(blob, name);
  const remark = decodeURIComponent(response.headers.get("Rfyd-Remark") ?? "");
  const words = `${sent ? `Shared ${name}.` : `Look for ${name} among your downloads.`} ${remark}`.trim();
  toast(words);
  // A page never learns how a download ended, and other systems' sheets answer before the file has gone anywhere.
  const arrived = Boolean(sent) && INSTALLED_ON_IOS;
  document.dispatchEvent(new CustomEvent("file-handed-over", { detail: { url: response.url, words, arrived } }));
}

on("submit", "form[data-download]", (form, { submitter }) =>
  download(`${form.dataset.download}?${new URLSearchParams(fieldsOf(form, submitter))}`, form, { shared: submitter?.matches("[data-share]") }),
);
