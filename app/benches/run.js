// Runs Wrybill beside Chromium, and prints a Markdown table. See docs/performance.md.

import { execFileSync } from "node:child_process";
import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import {
  CHROMIUM,
  chromium,
  chromiumAt,
  devtoolsMcp,
  isRoot,
  wrybill,
  wrybillAt,
} from "./browsers.js";
import * as work from "./work.js";

const LONGEST_ROUND_MS = 180_000;
const [MCP, PIPE, WINDOW] = ["chrome-devtools-mcp", "raw DevTools pipe", "Chromium with a window"];

/** A bar is the most that our figure may be, as a part of theirs, `plus` so many units. */
const faster = (times) => ({ most: 1 / times, words: `${times}x faster` });
const NO_SLOWER = { most: 1, words: "no slower" };
const atMost = (part) => ({ most: part, words: `${part}x` });

const same = (measure, other) => [() => measure(wrybill), () => measure(other)];
const WARM = [{ tool: "echo", n: 1, count: 600 }];
const SIZES = [
  { tool: "text", n: 1e3, count: 150 },
  { tool: "text", n: 1e6, count: 15 },
  { tool: "text", n: 1e7, count: 6 },
];
/** The rows of a page in `pages/`, given by the names of its jobs. */
const inPage = (page, rows, other) => ({
  rows: Object.values(rows),
  sides: [wrybillAt, other].map(
    (open, side) => () => work.inPage(open, side, page, Object.keys(rows)),
  ),
  together: true,
});
const API = {
  registerTool: "In the page: `registerTool`",
  getToolsOfOne: "In the page: `getTools` of 1 tool",
  getToolsOf1000: "In the page: `getTools` of 1,000 tools",
  executeTool: "In the page: `executeTool`",
  addFormOf500: "In the page: add a 500-field form",
  fillFormOf500: "In the page: fill a 500-field form",
};
const DOM = {
  list: "A DOM-heavy page: build and edit 1,000 rows",
  components: "A DOM-heavy page: the same in shadow roots",
  parse: "A DOM-heavy page: parse 5,000 rows",
  listLater: "A DOM-heavy page: 1,000 rows, once it has been observed",
};
const FRAMES = {
  sameOrigin: "Loading and removing a same-origin frame",
  crossOrigin: "The same for a sandboxed frame",
  awake: "The same for a frame that uses WebMCP",
};
const withoutRuntime = (url) => wrybillAt(url, { WRYBILL_WITHOUT_WEBMCP: "1" });

const UNDISTURBED = {
  against: "Wrybill without the runtime",
  bar: { most: 1.02, words: "within 2%" },
  rounds: 5,
};

/** `sides` are ours and theirs. Each gives one figure for each of `rows`. */
const GROUPS = {
  "mcp-call": {
    rows: ["Warm call over MCP"],
    against: MCP,
    bar: faster(4),
    sides: same((launch) => work.calls(launch, WARM), devtoolsMcp),
  },
  "agent-call": {
    rows: ["Warm call from the agent, gate to result"],
    against: PIPE,
    bar: faster(2),
    sides: [() => work.agentCalls(WARM), () => work.calls(chromium, WARM)],
  },
  launch: {
    rows: ["Launch to first result, headless"],
    against: MCP,
    bar: faster(3),
    rounds: 7,
    sides: same(work.launchHeadless, devtoolsMcp),
  },
  "launch-window": {
    rows: ["Launch to first result, with a window"],
    against: WINDOW,
    bar: NO_SLOWER,
    rounds: 7,
    sides: same(work.launchWindow, chromium),
  },
  memory: {
    rows: ["Memory, headless, one page"],
    against: MCP,
    bar: atMost(0.5),
    unit: "MB",
    sides: same(work.memoryHeadless, devtoolsMcp),
  },
  "memory-window": {
    rows: ["Memory with a window, 1 tab", "Memory with a window, 10 tabs"],
    against: WINDOW,
    bar: atMost(0.75),
    unit: "MB",
    sides: same(work.memoryWindow, chromium),
  },
  list: {
    rows: ["List 10 tools", "List 1,000 tools", "List the tools of 50 frames"],
    against: PIPE,
    bar: faster(2),
    sides: same(work.lists, chromium),
  },
  results: {
    rows: ["1 KB", "1 MB", "10 MB"].map((size) => `The agent gets a ${size} result`),
    against: PIPE,
    bar: faster(2),
    sides: [() => work.agentCalls(SIZES), () => work.calls(chromium, SIZES)],
  },
  api: {
    ...inPage("api.html", API, chromiumAt),
    against: "Chromium's native code",
    bar: NO_SLOWER,
  },
  dom: { ...inPage("dom.html", DOM, withoutRuntime), ...UNDISTURBED },
  "dom-form": {
    ...inPage(
      "dom-form.html",
      { list: "A DOM-heavy page: 1,000 rows beside a form tool" },
      withoutRuntime,
    ),
    ...UNDISTURBED,
  },
  frames: {
    ...inPage("frames.html", FRAMES, withoutRuntime),
    against: "Wrybill without the runtime",
    bar: { most: 1, plus: 1, words: "1 ms more" },
  },
  smoke: {
    rows: ["A 100-case smoke run"],
    against: MCP,
    bar: faster(3),
    rounds: 1,
    sides: [work.smokeRun, () => work.smokeSteps(devtoolsMcp)],
  },
};

function withinTime(round) {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("it took too long")), LONGEST_ROUND_MS).unref();
    round.then(resolve, reject);
  });
}

/** The sides swap who goes first. Those that run `together` take turns within a round. */
async function compare({ rows, against, bar, unit = "ms", sides, together }, rounds) {
  const figures = [[], []];
  for (let round = 0; round < rounds; round++) {
    const run = async (side) => figures[side].push(await withinTime(sides[side]()));
    const order = round % 2 ? [1, 0] : [0, 1];
    if (together) await Promise.all(order.map(run));
    else for (const side of order) await run(side);
  }
  const show = (value) => `${value.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
  return rows.map((row, index) => {
    // The round with the median ratio, since the machine's speed drifts between rounds.
    const pairs = figures[0].map((it, round) => [it[index], figures[1][round][index]]);
    const [ours, theirs] = pairs.sort(([a, b], [c, d]) => a / b - c / d)[rounds >> 1];
    const part = ours / theirs;
    const speed = part <= 1 ? `${(1 / part).toFixed(2)}x faster` : `${part.toFixed(2)}x slower`;
    const ratio = unit === "MB" ? `${part.toFixed(2)}x` : speed;
    const verdict = ours <= theirs * bar.most + (bar.plus ?? 0) ? "met" : "**missed**";
    return [row, against, show(ours), show(theirs), ratio, bar.words, verdict];
  });
}

function chosen() {
  try {
    const options = { rounds: { type: "string" } };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const unknown = positionals.find((name) => !Object.hasOwn(GROUPS, name));
    if (unknown !== undefined) throw new Error(`There is no group named "${unknown}".`);
    if (!/^[1-9]\d*$/.test(values.rounds ?? "1")) throw new Error("Give 1 or more rounds.");
    return { names: positionals.length ? positionals : Object.keys(GROUPS), ...values };
  } catch ({ message }) {
    const usage = "Usage: ./dev bench [--rounds N] [GROUP…]";
    console.error(`${message}\n${usage}\nGroups: ${Object.keys(GROUPS).join(" ")}`);
    process.exit(2);
  }
}

const { names, rounds } = chosen();
const version = execFileSync(CHROMIUM, ["--version"], { encoding: "utf8", stdio: "pipe" });
const sandbox = isRoot ? " (without its sandbox, as root)" : "";
console.log(
  `${cpus().length} cores of ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)} at the start.`,
);
console.log(`${/Chromium \S+/.exec(version)}${sandbox}, Node.js ${process.versions.node}.\n`);

const print = (cells) => console.log(`| ${cells.join(" | ")} |`);
print(["Work", "Against", "Wrybill", "Theirs", "Ratio", "Bar", "Result"]);
console.log("|---|---|--:|--:|--:|---|---|");
for (const group of names.map((name) => GROUPS[name])) {
  try {
    (await compare(group, Number(rounds ?? group.rounds ?? 3))).forEach(print);
  } catch (error) {
    console.error(error);
    for (const row of group.rows)
      print([row, group.against, "", "", "", group.bar.words, "**failed**"]);
    process.exitCode = 1;
  }
}
process.exit();
