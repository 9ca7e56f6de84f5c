// @w3c/webmcp-polyfill must find the browser's API and leave it alone.

import { installWebMCP } from "@w3c/webmcp-polyfill";

const original = document.modelContext;
installWebMCP();

document.modelContext.registerTool({
  name: "inspect",
  description: "Echoes its input, and tells whether the polyfill took over",
  inputSchema: { type: "object", properties: { text: { type: "string" } } },
  execute: async ({ text }) => ({
    text,
    replaced: document.modelContext !== original,
    listed: (await document.modelContext.getTools()).map(({ name }) => name),
  }),
});
