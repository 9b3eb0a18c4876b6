// Single requests to the server. A write goes through sending.js, which makes it safe to repeat.

const PATIENCE_MS = 35000;
let writes = Promise.resolve();

/** The HTML at this URL. It throws the server's refusal, if there is one. */
export async function fetchHtml(url, options = {}) {
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {
    throw new Error("rfyd did not answer. Check that it is running.");
  });
  if (response.ok) return response.text();
  const refusal = await response.json().catch(() => ({ error: "Something went wrong in rfyd. Its terminal says more." }));
  throw Object.assign(new Error(refusal.cause ?? refusal.error), { refused: true });
}

/** A page has no shell to type a command into. */
const withoutShell = (reply) => (reply.shell ? { ...reply, error: reply.cause } : reply);

/** The server's reply, or null if none came. An upload may take as long as it needs. */
export function post(url, body, headers) {
  const upload = body instanceof Blob;
  const options = { method: "POST", headers, body: upload ? body : JSON.stringify(body), signal: upload ? undefined : AbortSignal.timeout(PATIENCE_MS) };
  const reply = fetch(url, options).then((response) => response.json()).then(withoutShell).catch(() => null);
  writes = Promise.all([writes, reply]).then(() => new Promise((resolve) => setTimeout(resolve)));
  return reply;
}

/** Resolves once this page's writes are answered, and their senders have seen the replies. */
export const writesAnswered = () => writes;
