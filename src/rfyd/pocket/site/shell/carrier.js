// Makes a sync's requests. As a worker it may reach another site, which no page's Content-Security-Policy allows.

const SILENCE_MS = 20000;
const SLOWEST_UPLOAD = 10; // bytes a millisecond, since `fetch` tells nothing of an upload's progress
const MOST_BYTES = 64_000_000; // as MAX_FILE in places.py
const PRIVATE = { credentials: "omit", cache: "no-store", referrerPolicy: "no-referrer" };

const basic = (user, password) => `Basic ${btoa(String.fromCharCode(...new TextEncoder().encode(`${user}:${password}`)))}`;

async function exchange({ address: [, user], password, method, url, headers, body }) {
  const patience = new AbortController();
  let timer;
  const allow = (delay) => {
    clearTimeout(timer);
    timer = setTimeout(() => patience.abort(), delay);
  };
  allow(SILENCE_MS + body.length / SLOWEST_UPLOAD);
  if (user) headers = { ...headers, Authorization: basic(user, password) };
  const response = await fetch(url, { ...PRIVATE, method, headers, body: body.length ? body : null, redirect: "manual", signal: patience.signal });
  if (response.type === "opaqueredirect") return { status: 302 };

  const [reader, chunks] = [response.body?.getReader(), []];
  for (let size = 0; reader; ) {
    allow(SILENCE_MS);
    const { value } = await reader.read();
    if (!value || (size += value.length) > MOST_BYTES) break;
    chunks.push(value);
  }
  allow(0);
  return { status: response.status, retry: response.headers.get("Retry-After") ?? "", body: await new Blob(chunks).arrayBuffer() };
}

/** A request with no password, whose reply cannot be read, needs no CORS headers. */
const answers = (location) =>
  fetch(location, { ...PRIVATE, method: "HEAD", mode: "no-cors", signal: AbortSignal.timeout(SILENCE_MS) }).then(() => true, () => false);

/** A browser gives one error for a lost connection and for missing CORS headers. Any request here is safe to repeat. */
async function carry(request) {
  for (let tries = 0; tries < 2; tries++) {
    try {
      return await exchange(request);
    } catch (error) {
      if (error.name === "AbortError" || !(await answers(request.address[0]))) return { trouble: "unreachable" };
    }
  }
  return { trouble: "no-cors" };
}

onmessage = async ({ data }) => {
  const reply = await carry(data);
  postMessage(reply, reply.body ? [reply.body] : []);
};
