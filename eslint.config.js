import { readFileSync } from "node:fs";
import js from "@eslint/js";
import { Linter } from "eslint";
import globals from "globals";

/** The names that a classic script declares at its top level, as ESLint globals. */
function declaredBy(path) {
  const linter = new Linter();
  const source = readFileSync(new URL(path, import.meta.url), "utf8");
  linter.verify(source, { languageOptions: { sourceType: "script" } });
  const { variables } = linter.getSourceCode().scopeManager.globalScope;
  const declared = variables.filter(({ defs }) => defs.length > 0);
  return Object.fromEntries(declared.map(({ name }) => [name, "readonly"]));
}

const nodeScripts = ["*.js", "app/tests/{clients,mcp}/*.js", "app/benches/*.js"];
const harness = "app/tests/conformance/harness.js";
const webmcp = ["ModelContext", "Tool", "ToolActivatedEvent", "ToolCancelEvent"];

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  {
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
  {
    files: nodeScripts,
    languageOptions: { globals: globals.node },
    rules: { "no-unused-vars": ["error", { ignoreUsingDeclarations: true }] },
  },
  {
    ignores: nodeScripts,
    languageOptions: {
      globals: {
        ...globals.browser,
        ...Object.fromEntries(webmcp.map((name) => [name, "readonly"])),
      },
    },
  },
  {
    // These files are joined into one function, so only tsc can follow their names.
    files: ["engine-glue/runtime/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      "no-undef": "off",
      "no-unused-vars": "off",
      "no-redeclare": ["error", { builtinGlobals: false }],
      "prefer-const": "off",
    },
  },
  {
    files: ["**/*.jsx"],
    languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } },
  },
  {
    files: ["app/tests/clients/pages/webmcp-types.js"],
    languageOptions: { globals: { DECLARED_MEMBERS: "readonly" } },
  },
  {
    files: [harness],
    languageOptions: { sourceType: "script", globals: { ORIGINS: "readonly" } },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    files: ["app/tests/conformance/*/**/*.js"],
    languageOptions: { sourceType: "script", globals: declaredBy(harness) },
  },
];
