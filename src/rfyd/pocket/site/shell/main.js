// The shell: installs the app on the first visit, and afterwards runs Python and shows the app in a frame.

import { $, showCover, showProgress, TRY_AGAIN } from "./cover.js";
import { openDatabase } from "./database.js";
import { Engine } from "./engine.js";
import { showApp } from "./frame.js";
import { followKeyboard } from "./keyboard.js";
import { readLastPage } from "./last-page.js";
import { APP, ROOT } from "./paths.js";
import { choose, download, latestRelease, readChoice, releaseInCache, tidyReleases } from "./releases.js";
import { showFailure } from "./rescue.js";
import { watchForUpdates } from "./updates.js";

const BLOCKED =
  "This browser does not let rfyd store anything, so nothing that you played would be kept. " +
  "Allow cookies and site data for this address, or leave private browsing.";
const RELOADED = "rfyd:reloaded";

async function install() {
  showCover("Downloading rfyd. After this, it works without a connection.");
  try {
    const release = await latestRelease();
    await download(release, showProgress);
    await choose({ current: release.version });
  } catch (error) {
    const full = error.name === "QuotaExceededError";
    const cause = full ? "This device has no room for rfyd. Free some space." : "The download did not finish. Check the connection.";
    return showCover(cause, TRY_AGAIN, error.message);
  }
  await restartUnderServiceWorker();
}

async function restartUnderServiceWorker() {
  await navigator.serviceWorker.ready;
  sessionStorage.setItem(RELOADED, "yes");
  location.reload();
}

async function run(release) {
  const lastPage = await readLastPage(release); // before Python's large files keep the cache busy
  const engine = new Engine(showFailure);
  engine.ready.then(() => tidyReleases(release).then(() => watchForUpdates(release)), () => {});
  followKeyboard();
  await showApp(engine, release, lastPage);
  if (!$("#choices button")) $("#cover").hidden = true; // unless it now tells of a failure
}

async function start() {
  // The service worker sends a page here when no shell answers for it, but this one has a shell already.
  if (parent !== window && parent.location.pathname === ROOT) return location.replace(APP + location.hash.slice(1));
  let release, reloaded;
  try {
    reloaded = sessionStorage.getItem(RELOADED);
    sessionStorage.removeItem(RELOADED);
    const [database, choice] = await Promise.all([openDatabase(), readChoice()]);
    database.close();
    release = await releaseInCache(choice.current);
    if (!navigator.serviceWorker.controller) await navigator.serviceWorker.register(`${ROOT}service-worker.js`);
  } catch (error) {
    return showCover(BLOCKED, TRY_AGAIN, error.message);
  }
  if (!release) return install();
  if (navigator.serviceWorker.controller) return run(release);
  // A forced reload goes around the service worker, and a plain one comes back to it.
  return reloaded ? showCover(BLOCKED, TRY_AGAIN) : restartUnderServiceWorker();
}

start();
