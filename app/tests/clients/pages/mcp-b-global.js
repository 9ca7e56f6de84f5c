// @mcp-b/global hides document.modelContext behind a wrapper that forwards to the browser's.

import "@mcp-b/global";

document.modelContext.registerTool({
  name: "inspect",
  description: "Echoes its input, and tells what the wrapper sees",
  inputSchema: { type: "object", properties: { text: { type: "string" } } },
  execute: async ({ text }) => ({
    text,
    wrapped: !(document.modelContext instanceof ModelContext),
    listed: (await document.modelContext.getTools()).map(({ name }) => name),
  }),
});
