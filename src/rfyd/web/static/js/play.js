// The play screen's start.

import "./completion.js"; // first, so that it sees Enter first
import "./main.js";
import "./composer.js";
import "./folds.js";
import "./live.js";
import "./maps.js";
import "./notebook.js";
import "./panels.js";
import "./pictures.js";
import "./recap.js";
import "./search.js";
import "./shortcuts.js";
import "./since.js";
import "./tips.js";
import { openDialog, resumeDialog } from "./dialogs.js";
import { $, on } from "./dom.js";
import { startWriting } from "./focus.js";
import { showLatest } from "./scrolling.js";

// A :has() on the body would do this too, but it restyles the whole journal for each new entry.
for (const type of ["focusin", "focusout"]) on(type, "#story", () => $("#page-panel").toggleAttribute("data-writing", type === "focusin"));

document.fonts.ready.then(showLatest);
showLatest();
startWriting();
if (location.hash === "#guide") {
  history.replaceState(null, "", location.pathname);
  openDialog("guide");
} else {
  resumeDialog();
}
