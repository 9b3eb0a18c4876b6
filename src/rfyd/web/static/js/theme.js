// Not a module: it runs before the first paint, so that the wrong theme never flashes.
document.documentElement.dataset.detail = "play";
try {
  // The switch Hide mechanics came before the levels of detail.
  if (localStorage.getItem("rfyd:mechanics") === "hidden") document.documentElement.dataset.detail = "story";
  for (const name of ["theme", "detail"]) {
    const value = localStorage.getItem(`rfyd:${name}`);
    if (value) document.documentElement.dataset[name] = value;
  }
} catch {
  // Storage is switched off; the system's theme applies.
}
