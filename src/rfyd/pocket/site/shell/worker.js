// Python, in a worker. It answers one request at a time, and only once what the request wrote is stored.

import { loadPyodide } from "../python/pyodide.mjs";
import { Disk } from "./disk.js";
import { APP, ROOT } from "./paths.js";

const LIBRARY = "/library";
const START = `
import gc

gc.disable()  # importing makes no garbage worth looking for
from rfyd.pocket import app, bridge
gc.freeze()
gc.enable()

bridge.run_handlers_inline()
app.use_compiled_templates("/python/compiled-templates")
pocket = None

async def answer(refreshed, prefix, method, url, headers, body):
    global pocket
    if refreshed or not pocket:  # the app reads some files only when it is made
        pocket = app.create_pocket_app("${LIBRARY}")
    return await bridge.answer(pocket, prefix, method, url, headers.to_py(), body.to_bytes() if body else b"")

answer`;

/** A bundle is the length of its index, the index as JSON, and then the files end to end. */
function unpack(fs, bundle) {
  let at = 4 + new DataView(bundle).getUint32(0);
  const folders = new Set();
  for (const [path, size] of JSON.parse(new TextDecoder().decode(bundle.slice(4, at)))) {
    const folder = `/python/${path}`.replace(/\/[^/]*$/, "");
    if (!folders.has(folder)) fs.mkdirTree(folder);
    folders.add(folder);
    fs.writeFile(`/python/${path}`, new Uint8Array(bundle, at, size), { canOwn: true });
    at += size;
  }
}

async function start() {
  const bundles = Promise.all(["libraries", "rfyd"].map(async (name) => (await fetch(`${ROOT}python/${name}.bundle`)).arrayBuffer()));
  const python = await loadPyodide({
    indexURL: `${ROOT}python/`,
    env: { PYTHONPATH: "/python", RFYD_HOME: LIBRARY },
    fsInit: async (fs) => (await bundles).forEach((bundle) => unpack(fs, bundle)),
  });
  // The browser reads while Python imports. If it cannot, the first request meets the same trouble and tells of it.
  const disk = new Disk(python.FS, LIBRARY);
  await disk.refresh().catch(() => {});
  const warming = disk.warm().catch(() => {});
  const answer = python.runPython(START);
  await warming;
  return { disk, answer };
}

async function handle({ disk, answer }, { method, url, headers, body }) {
  const result = await answer(await disk.refresh(), APP, method, url, headers, body ?? undefined);
  const [status, told, content] = result.toJs({ create_pyproxies: false });
  result.destroy();
  if (disk.failure) throw disk.failure;
  // Reading writes only what can be worked out again, so a full device can still be read and saved to a file.
  const changed = method === "GET" ? await disk.commit().then(() => false, () => false) : await disk.commit();
  return { status, headers: told, body: content, changed };
}

const describe = (error) => ({ error: { name: error?.pyodide_fatal_error ? "Crash" : error?.name, message: String(error) } });

// Pyodide only warns when it cannot load its WebAssembly, and then waits for ever.
const { instantiateStreaming } = WebAssembly;
WebAssembly.instantiateStreaming = (...what) =>
  instantiateStreaming(...what).catch((error) => {
    postMessage(describe(error));
    throw error;
  });

start().then(
  (running) => {
    onmessage = ({ data }) =>
      handle(running, data).then(
        (answer) => postMessage({ answer }, [answer.body.buffer]),
        (error) => postMessage(describe(error)),
      );
    postMessage({});
  },
  (error) => postMessage(describe(error)),
);
