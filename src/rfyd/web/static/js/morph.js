// Brings a live element up to date with a fresh copy, touching only what differs.
// Nodes stay the same objects, so focus, typed text, scroll position and open folds survive.
// A node marked data-keep belongs to the page's own scripts, and is left alone.
// A fresh node marked data-held is empty, because the page has said that it holds this one already.

const kept = (node) => node.dataset?.keep !== undefined;
// By attribute, since a form's `name` property is its control of that name.
const same = (old, fresh, attribute) => old.getAttribute?.(attribute) === fresh.getAttribute?.(attribute);
const alike = (old, fresh) => old.nodeName === fresh.nodeName && same(old, fresh, "id") && same(old, fresh, "name") && !kept(old);

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (fresh.hasAttribute("data-held") || old.isEqualNode(fresh)) return;
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !["open", "style"].includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}

export function morphChildren(old, fresh) {
  // Matching only ever looks forward, so no live node is moved: moving one would take its focus away.
  const olds = [...old.childNodes];
  const wanted = new Set([...fresh.children].map((child) => child.id).filter(Boolean));
  const held = new Set([...fresh.children].filter((child) => child.hasAttribute("data-held")).map((child) => child.id));
  let at = 0;
  const dropUpTo = (end) => olds.slice(at, end).forEach((node) => kept(node) || node.remove());

  for (const child of [...fresh.childNodes]) {
    let found = at;
    while (found < olds.length && !alike(olds[found], child)) {
      const wouldSkipAKeeper = (child.id ? held : wanted).has(olds[found].id);
      found = wouldSkipAKeeper || (child.nodeType === Node.TEXT_NODE && !kept(olds[found])) ? olds.length : found + 1;
    }
    if (found < olds.length) {
      dropUpTo(found);
      morph(olds[found], child);
      at = found + 1;
    } else {
      old.insertBefore(child, olds[at] ?? null);
    }
  }
  dropUpTo(olds.length);
}
