// ESLint's recommended rules. `scripts/test` installs the packages into build/eslint.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(new URL("build/eslint/", import.meta.url));
const [js, globals] = ["@eslint/js", "globals"].map(require);

// The files that were written before the linter came. The list only shrinks.
const exempt = readFileSync(new URL("scripts/eslint-exempt.txt", import.meta.url), "utf8").trim().split("\n");

export default [
  { ignores: [".venv/", "build/", "dist/", ...exempt] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
];
