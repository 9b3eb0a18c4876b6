// This device's switches: theme, real dice and shortcuts.

import { $$, on } from "./dom.js";
import { recall, remember } from "./storage.js";

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (systemIsDark.matches ? "dark" : "light");
// Each switch's value when on, when off, and before it was ever touched.
const SWITCHES = {
  theme: ["dark", "light", systemTheme],
  dice: ["real", "rolled", () => "rolled"],
  shortcuts: ["on", "off", () => "on"],
};

export function isOn(name) {
  const [whenOn, , untouched] = SWITCHES[name];
  return (root.dataset[name] ?? recall(name) ?? untouched()) === whenOn;
}

export function showSwitches() {
  for (const button of $$("[data-switch]")) {
    const state = String(isOn(button.dataset.switch));
    if (button.getAttribute("aria-checked") !== state) button.setAttribute("aria-checked", state);
  }
}

systemIsDark.addEventListener("change", showSwitches);

on("click", "[data-switch]", (button) => {
  const name = button.dataset.switch;
  root.dataset[name] = SWITCHES[name][isOn(name) ? 1 : 0];
  remember(name, root.dataset[name]);
  showSwitches();
});
