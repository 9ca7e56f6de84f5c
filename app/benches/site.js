// The loopback server: the pages that every browser gets, and a scripted model.

import { EventEmitter, once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** The agent refuses more than 32. */
const CALLS_PER_REPLY = 30;

const tool = (name, execute) => `document.modelContext.registerTool({
  name: ${name},
  description: "A tool for the benchmark",
  inputSchema: { type: "object", properties: { n: { type: "integer" } }, required: ["n"] },
  annotations: { readOnlyHint: true },
  execute: ${execute},
});`;
const script = (source) => `<!doctype html><title>Benchmark</title><script>${source}</script>`;

const PAGES = {
  "/echo": () =>
    script(tool('"echo"', "(input) => input") + tool('"text"', '({ n }) => "x".repeat(n)')),
  "/tools": (n) => script(`for (let i = 0; i < ${n}; i++) ${tool('"tool" + i', "() => i")}`),
  "/frames": (n) => script("") + '<iframe src="/tools?n=1"></iframe>'.repeat(n),
};

/** Makes the calls that the prompt, `TOOL N COUNT`, asks for. */
function modelReply({ messages }) {
  const [, name, n, count] = /(echo|text) (\d+) (\d+)/.exec(JSON.stringify(messages));
  const made = messages.filter(({ role }) => role === "tool").length;
  const calls = Array.from({ length: Math.min(count - made, CALLS_PER_REPLY) }, (_, index) => ({
    index,
    id: `call${made + index}`,
    type: "function",
    function: { name, arguments: `{"n":${n}}` },
  }));
  const choice = calls.length
    ? { delta: { role: "assistant", tool_calls: calls }, finish_reason: "tool_calls" }
    : { delta: { role: "assistant", content: "Done." }, finish_reason: "stop" };
  const chunk = { id: "reply", model: "scripted", choices: [{ index: 0, ...choice }] };
  return `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`;
}

const reports = new EventEmitter();

/** The times that a page in `pages/` posts when it is done. */
export const nextReport = async (side) => (await once(reports, side))[0];

/** Lets the page that waits for its turn go on. */
let passTurn;

function takeTurn() {
  passTurn?.();
  return new Promise((resolve) => (passTurn = resolve));
}

async function answer(request) {
  const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
  if (pathname in PAGES) return ["text/html", PAGES[pathname](Number(searchParams.get("n")))];
  if (pathname === "/v1/chat/completions") {
    return ["text/event-stream", modelReply(await json(request))];
  }
  if (request.method === "POST") {
    const body = await json(request);
    if (pathname === "/turn") await takeTurn();
    else {
      passTurn();
      reports.emit(searchParams.get("side"), body);
    }
    return ["text/plain", ""];
  }
  const type = pathname.endsWith(".js") ? "text/javascript" : "text/html";
  return [type, await readFile(new URL(`pages${pathname}`, import.meta.url))];
}

const server = createServer((request, response) =>
  answer(request).then(
    ([type, body]) => response.setHeader("Content-Type", `${type}; charset=utf-8`).end(body),
    () => response.writeHead(404).end(),
  ),
);
await once(server.listen(0, "127.0.0.1").unref(), "listening");

export const ORIGIN = `http://127.0.0.1:${server.address().port}`;
