// A session with `wrybill mcp` through the official SDK, and loopback sites for it to visit.

import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

export const [binary, scenario, revision] = process.argv.slice(2);
export const hasHandshake = revision < "2026-07-28";

const PRELUDE = `<!doctype html><meta charset=utf-8><script>
const report = (value) => fetch("/report", { method: "POST", body: value, keepalive: true });
const tool = (name, execute, members, options) =>
  document.modelContext.registerTool({ name, description: "A tool", execute, ...members }, options);
</script><body>`;

/** Waits for `event` until `holds` gives true. */
async function until(emitter, event, holds) {
  for (;;) {
    const next = once(emitter, event);
    if (await holds()) return;
    await next;
  }
}

/**
 * Serves pages that have `tool(name, execute, members)` and `report(text)`.
 * @param {Record<string, string>} pages By path. Any other path is never answered.
 */
export async function site(pages) {
  const reports = [];
  const server = createServer(async (request, response) => {
    const path = request.url.split("?")[0];
    if (path === "/report") {
      reports.push(await text(request));
      server.emit("report");
      response.end();
    } else if (path === "/empty") {
      response.writeHead(204).end();
    } else if (path in pages) {
      response.setHeader("Content-Type", "text/html").end(PRELUDE + pages[path]);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    url: `${origin}/`,
    reports,
    reported: (value) => until(server, "report", () => reports.includes(value)),
    close: () => server.close(),
  };
}

/** @param {{flags?: string[], elicit?: Function}} options `elicit` plays the client's user. */
export async function connect({ flags = ["--headless"], elicit } = {}) {
  const client = new Client(
    { name: "test", version: "1" },
    {
      capabilities: elicit ? { elicitation: { form: {} } } : {},
      ...(hasHandshake
        ? { supportedProtocolVersions: [revision] }
        : { versionNegotiation: { mode: { pin: revision } } }),
    },
  );
  const errors = [];
  client.onerror = (error) => errors.push(error);
  if (elicit) client.setRequestHandler("elicitation/create", ({ params }) => elicit(params));
  const events = new EventEmitter();
  let announced = [];
  const list = async () => (await client.listTools()).tools;
  client.setNotificationHandler("notifications/tools/list_changed", async () => {
    announced = await list().catch(() => announced);
    events.emit("listed");
  });
  await client.connect(
    new StdioClientTransport({ command: binary, args: ["mcp", ...flags], env: process.env }),
  );
  assert.equal(client.getNegotiatedProtocolVersion(), revision);
  if (!hasHandshake) await client.listen({ toolsListChanged: true });

  const raw = (name, args = {}, options) => client.callTool({ name, arguments: args }, options);
  const textOf = async (isError, ...call) => {
    const result = await raw(...call);
    assert.equal(result.isError, isError, JSON.stringify(result));
    return result.content[0].text;
  };
  return {
    client,
    raw,
    list,
    call: (...call) => textOf(false, ...call),
    fails: async (name, args, cause) => assert.match(await textOf(true, name, args), cause),
    /** The `{status, output, error}` of `execute_webmcp_tool`. */
    async execute(toolName, args) {
      return JSON.parse((await raw("execute_webmcp_tool", { toolName, ...args })).content[0].text);
    },
    /** Waits for a change notification, after which the page's tools are exactly these. */
    announces: (...names) =>
      until(events, "listed", () => {
        const own = announced.slice(8).map(({ name }) => name);
        return announced.length > 0 && own.join() === names.join();
      }),
    async close() {
      await client.close();
      assert.deepEqual(errors, []);
    },
  };
}
