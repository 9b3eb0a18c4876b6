// Lists what the styles, scripts and templates use that the oldest supported browsers lack, by MDN's data.
// It knows a method only by its name, so it misses a new one whose name is old on some other object.
// `scripts/test-platforms oldest` installs its packages, and passes their folder.

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname, join, resolve } from "node:path";

const require = createRequire(join(resolve(process.argv[2]), "any.js"));
const [mdn, acorn, cssTree] = ["@mdn/browser-compat-data", "acorn", "css-tree"].map(require);

const OLDEST = { safari: 16.4, safari_ios: 16.4, firefox: 121, chrome: 112 };

// What may be used all the same, and what happens without it.
const ALLOWED = [
  /^(cursor|resize|scrollbar-|text-wrap|:selection|font-family|:?-webkit-)/, // it looks a little plainer
  /^(@page|size|orphans|widows|break-|print-color-adjust)/, // the browser chooses the paper and the breaks
  /^field-sizing/, // fields.js sizes the box
  /^overflow-anchor/, // it turns off something that Safari never does
  /^navigator\.(canShare|share)$/, // the file is downloaded instead
  /^webkitdirectory=$/, // it picks files instead of a folder
  /^the event touch/, // Safari on a computer has no touch screen
  /^(\.(drop|resize|destroy)\(\)|QuotaExceededError)$/, // names of our own, or of Pyodide's
];

function lacking(feature) {
  const has = ([browser, version]) =>
    [feature.__compat.support[browser] ?? []].flat().some((each) => {
      const [added, removed] = [each.version_added, each.version_removed].map((text) => parseFloat(String(text).replace("≤", "")));
      return added <= version && !(removed <= version) && !each.flags && !each.alternative_name && !each.prefix;
    });
  return feature?.__compat ? Object.entries(OLDEST).filter((each) => !has(each)).map(([browser]) => browser) : [];
}

/** Each name to all the features that bear it, at any depth. */
function byName(tree, found = new Map()) {
  for (const [name, feature] of Object.entries(tree)) {
    if (name === "__compat") continue;
    found.set(name, [...(found.get(name) ?? []), feature]);
    byName(feature, found);
  }
  return found;
}

const cssTypes = byName(mdn.css.types);
const members = byName({ ...mdn.api, ...mdn.javascript.builtins });
const own = (tree, name) => (tree && Object.hasOwn(tree, name) ? tree[name] : undefined);

function inStyles(text) {
  const used = [];
  cssTree.walk(cssTree.parse(text, { parseCustomProperty: true }), function (node) {
    const { properties, selectors, types } = mdn.css;
    if (this.atrulePrelude && this.atrule.name === "supports") return;
    if (node.type === "Declaration" && this.atrule?.name !== "font-face" && !this.block.children.some((each) => each.property === `-webkit-${node.property}`)) {
      used.push([node.property, properties[node.property]]);
    }
    if (node.type === "Identifier" && this.declaration) {
      used.push([`${this.declaration.property}: ${node.name}`, own(properties[this.declaration.property], node.name)]);
    }
    if (node.type === "Function") used.push([`${node.name}()`, ...(cssTypes.get(node.name) ?? [])]);
    if (node.type === "Dimension") used.push([`the unit ${node.unit}`, types.length[node.unit]]);
    if (node.type.startsWith("Pseudo")) used.push([`:${node.name}`, selectors[node.name]]);
    if (node.type === "Atrule") used.push([`@${node.name}`, mdn.css["at-rules"][node.name]]);
    if (node.type === "Feature") used.push([`@media (${node.name})`, mdn.css["at-rules"].media[node.name]]);
    if (["Rule", "Atrule", "Raw"].includes(node.type) && this.rule && this.rule !== node && !this.declaration) used.push(["nesting", selectors.nesting]);
  });
  return used;
}

function* nodesOf(node) {
  if (node?.type) yield node;
  for (const child of Object.values(node ?? {})) if (typeof child === "object") yield* nodesOf(child);
}

function* inScript(text) {
  // Newer syntax than 2023's stops the scan.
  const nodes = [...nodesOf(acorn.parse(text, { ecmaVersion: 2023, sourceType: "module" }))];
  for (const { type, name, object, property, computed } of nodes) {
    const global = (name) => own(mdn.javascript.builtins, name) ?? own(mdn.api, name);
    if (type === "Identifier" && /^[A-Z]/.test(name)) yield [name, global(name)];
    if (type !== "MemberExpression" || computed) continue;
    const owner = object.name && global(object.name[0].toUpperCase() + object.name.slice(1));
    const exact = own(owner, property.name) ?? own(owner, `${property.name}_static`);
    const isCall = nodes.some((each) => each.callee?.object === object);
    if (exact) yield [`${object.name}.${property.name}`, exact];
    else if (isCall) yield [`.${property.name}()`, ...(members.get(property.name) ?? [])];
  }
  for (const { callee, arguments: [first] = [] } of nodes) {
    if (callee?.name) yield [`${callee.name}()`, own(mdn.api.Window, callee.name) ?? own(mdn.api, callee.name)];
    if (["on", "addEventListener"].includes(callee?.name ?? callee?.property?.name)) {
      yield [`the event ${first.value}`, ...(members.get(`${first.value}_event`) ?? [])];
    }
  }
}

function* inTemplate(text) {
  for (const [, tag, rest] of text.matchAll(/<([a-z]+)([^>]*)>/g)) {
    const element = own(mdn.html.elements, tag);
    yield [`<${tag}>`, element];
    for (const [, name] of rest.replace(/"[^"]*"|\{[{%].*?[%}]\}/g, "").matchAll(/\s([a-z-]+)/g)) {
      yield [`${name}=`, own(element, name) ?? own(mdn.html.global_attributes, name)];
    }
  }
}

const READERS = { ".css": inStyles, ".js": inScript, ".html": inTemplate };
const filesUnder = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((each) => (each.isDirectory() ? filesUnder(join(folder, each.name)) : join(folder, each.name)));
const files = filesUnder("src").filter((file) => extname(file) in READERS);
const problems = new Set();
for (const file of files) {
  for (const [name, ...features] of READERS[extname(file)](readFileSync(file, "utf8"))) {
    const [fewest] = features.map(lacking).sort((one, other) => one.length - other.length);
    if (fewest?.length && !ALLOWED.some((each) => each.test(name))) problems.add(`${file}: ${name} is missing from ${fewest.join(", ")}`);
  }
}
console.log([...problems, `${problems.size} problems, ${files.length} files read`].join("\n"));
process.exitCode = problems.size ? 1 : 0;
