// When Python cannot start, the player can still go back a release, take a newer one, or take their files out.

import { showCover, TRY_AGAIN } from "./cover.js";
import { Database } from "./database.js";
import { readChoice, releaseInCache } from "./releases.js";
import { fetchUpdate, switchTo } from "./updates.js";

const CAMPAIGN = /^campaigns\/([^./][^/]*\.rfyd)$/;

async function save(database, file, name) {
  const blob = await database.readWhole(file);
  // An app on an iPhone's home screen may be unable to download. If its share sheet refuses, try all the same.
  if (navigator.standalone && (await navigator.share({ files: [new File([blob], name)] }).then(() => true, (error) => error.name === "AbortError"))) return;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
}

export async function showFailure(error) {
  const cause = /CompileError|SyntaxError/.test(error.message) ? "This browser may be too old for it. " : "";
  const choices = { ...TRY_AGAIN };
  const show = () => showCover(`rfyd could not start. ${cause}Your campaigns were not changed.`, choices, error.message.slice(-300));
  show();

  const { current, previous } = await readChoice();
  if (await releaseInCache(previous)) choices["Go back to the last version"] = () => switchTo({ current: previous });
  const database = new Database();
  for (const file of (await database.listing().catch(() => null))?.files ?? []) {
    const name = file.path.match(CAMPAIGN)?.[1];
    if (name) choices[`Save ${name}`] = () => save(database, file, name);
  }
  show();

  const newer = await fetchUpdate(await releaseInCache(current)).catch(() => null);
  if (newer && newer.version !== previous) choices["Start the new version"] = () => switchTo({ current: newer.version, previous });
  show();
}
