// The app's frame: its address, and the answers to its requests.

import { showCover, TRY_AGAIN } from "./cover.js";
import { keepLastPage } from "./last-page.js";
import { APP } from "./paths.js";
import { Sync } from "./sync.js";

const QUIET_MS = 1000;

/** The part of an address in the app that follows the # in the shell's. */
const routeOf = (url) => url.slice(location.origin.length + APP.length);
const pageOf = (url) => routeOf(url).split("#")[0];

/** Resolves once the first page is shown. */
export function showApp(engine, release, lastPage) {
  const frame = Object.assign(document.createElement("iframe"), { title: "rfyd" });
  const wantedRoute = () => (location.hash.startsWith("#/") ? location.hash.slice(1) : (lastPage?.route ?? "/"));
  let showsLastPage = false;
  let keeping = null;
  const sync = new Sync(engine, ({ outdated, text }) => {
    frame.contentDocument?.dispatchEvent(new CustomEvent("synced", { detail: text }));
    if (outdated) bringUpToDate();
  });

  function keepAfter(delay) {
    clearTimeout(keeping);
    keeping = setTimeout(async () => {
      keeping = null;
      const url = frame.contentWindow.location.href;
      keepLastPage(release, pageOf(url), await engine.ask({ method: "GET", url, headers: { accept: "text/html" } }));
    }, delay);
  }

  function bringUpToDate() {
    frame.contentWindow.dispatchEvent(new Event("outdated"));
    keepAfter(QUIET_MS);
  }

  async function navigate(request) {
    clearTimeout(keeping); // it would keep the page that is being left
    showsLastPage = engine.state === "starting" && pageOf(request.url) === lastPage?.route;
    if (showsLastPage) return lastPage;
    const answer = await engine.ask(request);
    lastPage = null;
    keepLastPage(release, pageOf(request.url), answer);
    if (answer.trouble && engine.state !== "failed") {
      showCover("rfyd lost touch with this browser's storage. Your campaigns were not changed.", TRY_AGAIN, answer.trouble);
    }
    return answer;
  }

  async function fetchFor(request) {
    const answer = await sync.follow(request, await engine.ask(request));
    mirror(frame); // a page may have changed its own address
    if (answer.changed) {
      keepAfter(QUIET_MS);
      askToPersist();
    }
    return answer;
  }

  navigator.serviceWorker.onmessage = ({ data, ports: [port] }) => {
    if (data.version !== release.version) return location.reload();
    port.onmessage = async ({ data: request }) => port.postMessage(await (request.navigating ? navigate : fetchFor)(request));
    port.postMessage("ready");
  };
  document.addEventListener("visibilitychange", () => keeping && keepAfter(0));
  addEventListener("hashchange", () => frame.contentWindow.location.replace(APP + wantedRoute()));

  frame.src = APP + wantedRoute();
  document.body.append(frame);
  return new Promise((resolve) => {
    const shown = () => {
      mirror(frame);
      frame.contentWindow.focus();
      if (showsLastPage) engine.ready.then(bringUpToDate, () => {});
      showsLastPage = false;
      resolve();
    };
    addEventListener("page-shown", shown); // sooner than `load`, which waits for pictures and so for Python
    frame.onload = shown;
  });
}

function mirror({ contentWindow: page }) {
  if (!page.location.pathname.startsWith(APP)) return;
  document.title = page.document.title;
  const hash = `#${routeOf(page.location.href)}`;
  if (location.hash !== hash) history.replaceState(null, "", hash);
}

let asked = false;

/** Asks for persistent storage only once there is something to keep, since Firefox prompts the player. */
function askToPersist() {
  if (!asked) navigator.storage?.persist?.().catch(() => {});
  asked = true;
}
