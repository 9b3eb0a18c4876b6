// Back closes the topmost dialog or panel before it leaves the page.
//
// Whatever is open shares one extra entry in the history. When the player closes it by hand, the entry stays for the
// next one, since taking it away would cancel a navigation that had just begun. Back then passes over it.

import { $$ } from "./dom.js";

const topDialog = () => $$("dialog[open]").at(-1);
const openPanelTab = () => $$("[data-panel-tab][aria-pressed=true], [data-page-close]").find((tab) => tab.offsetWidth);

let extraEntry = null; // its address, while the page is on it
let address = location.href;

function watch() {
  address = location.href;
  if (!history.state?.extra && (topDialog() || openPanelTab())) history.pushState({ extra: true }, "");
  extraEntry = history.state?.extra ? new URL(location) : null;
}

addEventListener("popstate", () => {
  if (extraEntry?.hash === location.hash && !history.state?.extra) {
    history.replaceState(history.state, "", extraEntry); // the page may have changed its query meanwhile
    const dialog = topDialog();
    if (dialog) dialog.dispatchEvent(new Event("cancel", { cancelable: true })) && dialog.close();
    else if (openPanelTab()) openPanelTab().click();
    else history.back();
  } else if (!extraEntry && history.state?.extra && new URL(address).hash === location.hash) {
    history.replaceState(history.state, "", address); // Forward reopens nothing, so it must not name a page
  }
  watch();
});

new MutationObserver(watch).observe(document.body, { subtree: true, childList: true, attributeFilter: ["open", "data-panel"] });
watch();
