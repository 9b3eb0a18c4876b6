// How safe the library is in this browser. pocket.css shows the sentences that fit what is noted here.

import { $, element, on } from "../js/dom.js";
import { toast } from "../js/notices.js";
import { refresh } from "../js/page.js";
import { ask, question } from "../js/questions.js";
import { fetchHtml, post } from "../js/server.js";
import { reloadDialog } from "../js/dialogs.js";

const noted = document.documentElement.dataset;
const notePersistence = (granted) => (noted.kept = granted ? "yes" : "no");

// Only Safari has navigator.standalone, and with a touch screen that means iOS or iPadOS.
if (navigator.standalone === false && navigator.maxTouchPoints) {
  noted.install = "first";
  $("main").prepend($("#install-first")?.content.cloneNode(true) ?? ""); // above the buttons that start a campaign
}

navigator.storage?.persisted?.().then(notePersistence);

on("click", "[data-persist]", async () => {
  notePersistence(await navigator.storage.persist());
  if (noted.kept === "no") toast("The browser said no. It is more likely to agree once rfyd is installed.");
});

function playerHasFile(words) {
  const content = [element("p", {}, words), element("p", {}, "rfyd cannot see whether it arrived, so it counts as saved only once you have found it.")];
  const answer = ask("Do you have the file?", content, [{ value: "yes", label: "I have it" }]);
  $("button[type=button]", question).focus(); // so that a stray Enter records nothing
  return answer;
}

// Only a JSON export and a backup of the library can bring a campaign back.
async function noteSave({ url, words, arrived }) {
  const { pathname, searchParams } = new URL(url);
  if (searchParams.get("format") !== "json" && !pathname.endsWith("/library/backup")) return;
  // Read before asking, since the file lacks whatever is played while the question waits.
  const revisions = JSON.parse(await fetchHtml(pathname.replace(/[^/]+$/, "revisions")));
  if (!arrived && !(await playerHasFile(words))) return;
  const reply = await post(pathname.replace(/[^/]+$/, "saved"), revisions);
  if (!reply?.ok) throw new Error(reply?.error ?? "rfyd did not answer.");
  if ($("#dialog .last-save")) await reloadDialog();
  else if ($(".last-save")) await refresh();
}

document.addEventListener("file-handed-over", ({ detail }) => noteSave(detail).catch((error) => toast(`The save was not noted. ${error.message}`)));
