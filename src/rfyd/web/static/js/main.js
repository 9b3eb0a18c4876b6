// What every page starts with.

import "./draft-migration.js";
import "./back.js";
import "./controls.js";
import "./downloads.js";
import "./draft-offers.js";
import "./enter.js";
import "./form-helpers.js";
import "./hand-on.js";
import "./sync-dialog.js";
import "./sync-mark.js";
import { restoreDrafts } from "./drafts.js";
import { startPreviews } from "./previews.js";
import { askForReceipts } from "./sending.js";
import { showSwitches } from "./settings.js";

showSwitches();
restoreDrafts();
startPreviews(document);
askForReceipts();
delete document.documentElement.dataset.loading;
