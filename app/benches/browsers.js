// The three ways to drive a browser, behind one interface: `visit`, `addTab`, `call` and `list`.

import { execSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Channel, Program } from "./processes.js";

const inProject = (path) => join(import.meta.dirname, "../..", path);
export const WRYBILL = process.env.WRYBILL ?? inProject("target/release/wrybill");
export const CHROMIUM = String(
  execSync("command -v chromium || command -v chromium-browser"),
).trim();
export const isRoot = process.getuid() === 0;

const CHROMIUM_FLAGS = [
  "--enable-features=WebMCP",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ...(isRoot ? ["--no-sandbox"] : []), // It does not start as root otherwise.
];
const chromiumIn = (home) => [
  CHROMIUM,
  ...CHROMIUM_FLAGS,
  `--user-data-dir=${home}/profile`,
  "--window-size=1280,800",
];
const PIPE = "--remote-debugging-pipe";

/** Wrybill with one page open, and nothing driving it. */
export function wrybillAt(url, env) {
  const program = new Program(() => [WRYBILL, "--headless", url], { env });
  return { [Symbol.asyncDispose]: () => (program.child.kill(), program.finish()) };
}

/** The same for Chromium. With no session attached, DevTools does not watch the page's calls. */
export function chromiumAt(url) {
  const program = new Program((home) => [...chromiumIn(home), "--headless", PIPE, url], {
    pipes: 2,
  });
  return { [Symbol.asyncDispose]: () => (program.child.kill(), program.finish()) };
}

export function wrybill({ screen } = {}) {
  const command = () => [WRYBILL, "mcp", ...(screen ? [] : ["--headless"])];
  return overMcp(new Program(command, { env: screen?.env }));
}

export function devtoolsMcp() {
  const command = () => [
    process.execPath,
    inProject("node_modules/.bin/chrome-devtools-mcp"),
    ...["--headless", "--isolated", "--categoryExperimentalWebmcp", `--executablePath=${CHROMIUM}`],
    ...["--no-usage-statistics", "--no-performance-crux"],
    ...CHROMIUM_FLAGS.map((flag) => `--chromeArg=${flag}`),
  ];
  const env = {
    CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1",
    CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: "1",
  };
  return overMcp(new Program(command, { env }));
}

async function overMcp(program) {
  const channel = new Channel(program, program.child.stdin, program.child.stdout, "\n");
  const envelope = { jsonrpc: "2.0" };
  const clientInfo = { name: "bench", version: "1" };
  const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo };
  await channel.request("initialize", hello, envelope);
  channel.send({ ...envelope, method: "notifications/initialized" });
  async function command(name, args) {
    const result = await channel.request("tools/call", { name, arguments: args }, envelope);
    if (result.isError) throw new Error(result.content[0].text);
    return result.content[0].text;
  }
  return {
    program,
    command,
    visit: (url) => command("navigate_page", { pageId: 1, url }),
    addTab: (url) => command("new_page", { url }),
    async call(toolName, input, pageId = 1) {
      const args = { pageId, toolName, input: JSON.stringify(input) };
      return JSON.parse(await command("execute_webmcp_tool", args)).output;
    },
    list: async () =>
      (await command("list_webmcp_tools", { pageId: 1 })).split("\nname=").length - 1,
    [Symbol.asyncDispose]: () => (program.child.stdin.end(), program.finish()),
  };
}

/** Chromium over a raw DevTools pipe. */
export async function chromium({ screen } = {}) {
  const command = (home) => [
    ...chromiumIn(home),
    PIPE,
    ...(screen ? [] : ["--headless"]),
    "about:blank",
  ];
  const program = new Program(command, { env: screen?.env, pipes: 2 });
  program.child.stdout.resume();
  const channel = new Channel(program, program.child.stdio[3], program.child.stdio[4], "\0");
  const firstPage = new Promise((resolve) => {
    channel.on("Target.targetCreated", ({ targetInfo }) => {
      if (targetInfo.type === "page") resolve(targetInfo);
    });
  });
  await channel.request("Target.setDiscoverTargets", { discover: true });

  async function attach({ targetId }) {
    const session = await channel.request("Target.attachToTarget", { targetId, flatten: true });
    const send = (method, params) => channel.request(method, params, session);
    await Promise.all([send("Page.enable"), send("WebMCP.enable")]);
    const visit = (url) =>
      Promise.all([once(channel, "Page.loadEventFired"), send("Page.navigate", { url })]);
    return { send, visit, frameId: targetId };
  }
  const { send, visit, frameId } = await attach(await firstPage);
  let listed = 0;
  channel.on("WebMCP.toolsAdded", ({ tools }) => (listed += tools.length));
  return {
    program,
    visit,
    async addTab(url) {
      const tab = await attach(await channel.request("Target.createTarget", { url: "" }));
      await tab.visit(url);
    },
    async call(toolName, input) {
      const response = once(channel, "WebMCP.toolResponded");
      await send("WebMCP.invokeTool", { frameId, toolName, input });
      return (await response)[0].output;
    },
    /** The protocol has no request for the list: enabling the domain sends the top frame's. */
    async list({ inFrames }) {
      if (inFrames) {
        const expression = `document.modelContext.getTools().then((tools) =>
          tools.map(({ name, description, inputSchema, annotations, origin }) =>
            ({ name, description, inputSchema, annotations, origin })))`;
        const options = { expression, awaitPromise: true, returnByValue: true };
        return (await send("Runtime.evaluate", options)).result.value.length;
      }
      listed = 0;
      await Promise.all([send("WebMCP.disable"), send("WebMCP.enable")]);
      return listed;
    },
    [Symbol.asyncDispose]: () => (
      channel.request("Browser.close").catch(() => {}),
      program.finish()
    ),
  };
}
