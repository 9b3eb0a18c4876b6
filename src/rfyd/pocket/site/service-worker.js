// Answers every request of the app: with a file of the installed release, with blocks of the library, or by way of a
// shell, which runs Python.
//
// The browser replaces this script when it likes, whichever release the player runs. So it holds nothing of any one
// release, and what it expects of a shell, a cache and the database may grow but never change.

const ROOT = new URL("./", location).pathname;
const APP = `${ROOT}~app/`;
const STORAGE = `rfyd ${ROOT}`;
const NEXT_SHELL_MS = 150;
const NO_SHELL_MS = 5000;
const NO_SHELL = { ok: false, error: "rfyd did not answer. Your text is still here. Reload the page, then try again." };

let chosenRelease;

addEventListener("install", () => skipWaiting());

addEventListener("fetch", (event) => {
  const { origin, pathname, searchParams } = new URL(event.request.url);
  if (origin !== location.origin || !pathname.startsWith(ROOT)) return;
  if (event.request.credentials === "omit" && event.request.cache === "no-store") return; // a sync's, to a place on this site
  if (pathname === `${ROOT}release.json` || pathname.startsWith(`${ROOT}packed/`)) return;
  if (pathname === `${ROOT}~blocks`) event.respondWith(readBlocks(...JSON.parse(searchParams.get("of"))));
  else event.respondWith(respond(event, pathname === ROOT ? `${ROOT}index.html` : pathname));
});

async function respond({ request, clientId }, path) {
  // A shell reloads when the player changes release, so that is the time to look again.
  if (path === `${ROOT}index.html` || !chosenRelease) chosenRelease = readChoice();
  const version = await chosenRelease;
  const file = version && (await caches.match(path, { cacheName: `${STORAGE} ${version}` }));
  if (file) return file;
  if (!path.startsWith(APP)) return fetch(request);

  const navigating = request.mode === "navigate";
  // The app's own forms are sent by script, so this one is another site's.
  if (navigating && request.method !== "GET") return new Response("This request came from another site.", { status: 403 });
  const { method, url } = request;
  const body = method === "GET" ? null : await request.arrayBuffer();
  const shell = await findShell(version);
  if (!shell && navigating) return Response.redirect(url.replace(APP, `${ROOT}#/`));
  if (!shell) return new Response(JSON.stringify(NO_SHELL), { status: 503 });

  shell.postMessage({ method, url, navigating, headers: Object.fromEntries(request.headers), body }, body ? [body] : []);
  const answer = await new Promise((resolve) => (shell.onmessage = ({ data }) => resolve(data)));
  shell.close();
  if (answer.changed) tellOthers(clientId);
  return new Response(answer.body.length ? answer.body : null, answer);
}

async function readChoice() {
  const choice = await caches.match(`${ROOT}~choice`, { cacheName: STORAGE }).catch(() => null);
  return choice && (await choice.json()).current;
}

const windows = () => clients.matchAll({ type: "window" });
const isAppPage = (client) => new URL(client.url).pathname.startsWith(APP);

/** A port to the first shell that offers to answer. Any will do, and a frozen one never offers. */
async function findShell(version) {
  const rank = (client) => Number(client.focused) + Number(client.visibilityState === "visible");
  const shells = (await windows()).filter((client) => !isAppPage(client)).sort((a, b) => rank(b) - rank(a));
  if (!shells.length) return null;
  let timer;
  const found = await new Promise((resolve) => {
    (function askNext() {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1);
      shells.shift().postMessage({ version }, [port2]);
      timer = shells.length ? setTimeout(askNext, NEXT_SHELL_MS) : setTimeout(resolve, NO_SHELL_MS);
    })();
  });
  clearTimeout(timer);
  return found;
}

async function tellOthers(sender) {
  for (const client of await windows()) if (isAppPage(client) && client.id !== sender) client.postMessage({ changed: true });
}

/** Python cannot wait for IndexedDB in the middle of a read, but it can wait for a request to here. */
async function readBlocks(id, stamp, first, last) {
  const result = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  const database = await result(indexedDB.open(STORAGE));
  try {
    const transaction = database.transaction(["files", "blocks"]);
    const range = IDBKeyRange.bound([id, first], [id, last]);
    const requests = [transaction.objectStore("files").get(id), transaction.objectStore("blocks").getAll(range)];
    transaction.commit();
    const [file, blocks] = await Promise.all(requests.map(result));
    if (file?.stamp !== stamp) return new Response(null, { status: 409 }); // another tab has just changed it
    const bytes = new Uint8Array(blocks.reduce((size, block) => size + block.length, 0));
    blocks.forEach((block, at) => bytes.set(block, at * block.length));
    return new Response(bytes);
  } finally {
    database.close();
  }
}
