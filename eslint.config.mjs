// `make lint` runs ESLint from build/lint/node_modules.
import js from "./build/lint/node_modules/@eslint/js/src/index.js";
import globals from "./build/lint/node_modules/globals/index.js";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser, sourceType: "script" } },
  { files: ["**/live.js", "**/upload.js"], languageOptions: { sourceType: "module" } },
  { rules: { "no-redeclare": ["error", { builtinGlobals: false }], eqeqeq: "error" } },
];
