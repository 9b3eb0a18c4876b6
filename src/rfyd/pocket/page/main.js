// What a page of the web app needs besides when it runs in the shell's frame.

import "./storage-status.js";
import { $, on } from "../js/dom.js";
import { download } from "../js/downloads.js";
import { toast } from "../js/notices.js";
import { refresh } from "../js/page.js";

// A link that was opened in a tab of its own gets a shell around it.
if (parent === window) location.replace(location.href.replace("/~app/", "/#/"));
else parent.dispatchEvent(new Event("page-shown"));

function catchUp() {
  if (!document.hidden && $("[data-region]")) refresh({ follow: true }).catch((error) => toast(error.message));
}

navigator.serviceWorker.onmessage = ({ data }) => data.changed && catchUp(); // another tab has played
document.addEventListener("visibilitychange", catchUp);
addEventListener("outdated", catchUp); // the shell showed this page as it was last seen, or a sync brought play
document.addEventListener("synced", ({ detail }) => detail && toast(detail));

// A phone puts this tab to sleep when another opens, and then nothing could answer for the new one.
on("click", "a[target=_blank][href*='/export?']", (link, event) => {
  event.preventDefault();
  download(link.href, link);
});
