// A page shows numbers and names, but sends ids, which outlast a merge and a rename. See subject_ids.py.
//   data-ids   on the page's heading, a dialog or an editor: the id of each entry, fighter and page as it was drawn

import { $ } from "./dom.js";

const KEYS = { entries: ["entry", "entries"], fighters: ["who", "old", "on", "monster", "each", "party", "help"], pages: ["name", "thread"] };
const KINDS = new Map(Object.entries(KEYS).flatMap(([kind, keys]) => keys.map((key) => [key, kind])));

export const idsAt = (node) => JSON.parse((node?.closest("[data-ids]") ?? $("#campaign"))?.dataset.ids ?? "{}");

/** Gives `holder` the ids that came with a dialog. One that has none leaves them to the page. */
export function takeIds(holder, fetched) {
  const ids = $("meta[name=ids]", fetched);
  if (ids) holder.dataset.ids = ids.content;
  else delete holder.dataset.ids;
}

function idOf(key, value, ids) {
  if (Array.isArray(value)) return value.map((each) => idOf(key, each, ids));
  if (key === "entries" && value.includes(",")) return idOf(key, value.split(","), ids).join();
  const known = ids[KINDS.get(key)] ?? {};
  return Object.hasOwn(known, value) ? known[value] : value;
}

export const fieldsById = (fields, ids) => Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, idOf(key, value, ids)]));

export function addressById(address, ids) {
  const [path, query] = address.split(/\?(.*)/);
  const given = [...new URLSearchParams(query)].map(([key, value]) => [key, idOf(key, value, ids)]);
  return query ? `${path}?${new URLSearchParams(given)}` : address;
}
