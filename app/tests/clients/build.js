// Bundles each file in pages/ into one self-contained HTML page in target/clients/.

import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { build } from "esbuild";
import { declaredMembers } from "./declared-members.js";

const sources = join(import.meta.dirname, "pages/");
const output = join(import.meta.dirname, "../../../target/clients/");

const { outputFiles } = await build({
  entryPoints: readdirSync(sources).map((file) => sources + file),
  outdir: output,
  write: false,
  bundle: true,
  minify: true,
  format: "esm",
  jsx: "automatic",
  alias: { vue: "vue/dist/vue.esm-browser.js" }, // The build that compiles templates.
  define: {
    "process.env.NODE_ENV": '"development"', // StrictMode does nothing in production.
    DECLARED_MEMBERS: JSON.stringify(declaredMembers()),
  },
});

rmSync(output, { recursive: true, force: true });
mkdirSync(output, { recursive: true });
for (const { path, text } of outputFiles) {
  const { name } = parse(path);
  // Inside a script element, "<!--" can hide the closing tag from the HTML parser.
  const script = text.replaceAll("<!--", "\\x3C!--");
  writeFileSync(
    `${output}${name}.html`,
    `<!doctype html><meta charset="utf-8"><title>${name}</title><main></main>
<script type="module">${script}</script>`,
  );
}
