// The password of each sync place. They lie outside the library, so no backup or export can hold one.

import { STORAGE } from "./paths.js";

const START = `${STORAGE} password `;

/** An address is a location and a user. */
const keyOf = (address) => START + JSON.stringify(address);

export const passwordFor = (address) => localStorage.getItem(keyOf(address)) ?? "";

export const keepPassword = (address, password) => localStorage.setItem(keyOf(address), password);

export function keepOnlyPasswordsOf(addresses) {
  const wanted = addresses.map(keyOf);
  for (const key of Object.keys(localStorage)) if (key.startsWith(START) && !wanted.includes(key)) localStorage.removeItem(key);
}
