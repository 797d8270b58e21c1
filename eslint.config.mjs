import js from "@eslint/js";
import globals from "globals";

// The scripts are joined into one (see ui/web/assets.py), so each names what it takes from the others.
export default [
  js.configs.recommended,
  { languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["**/page.js", "**/mount.js", "**/worker.js"], languageOptions: { sourceType: "module" } },
  { files: ["**/*.mjs"], languageOptions: { sourceType: "module", globals: globals.node } },
];
