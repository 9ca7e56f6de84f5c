// Usage: node soak.js WRYBILL SHARE REVISION
//
// A share of 100,000 calls, 2,000 navigations and 500 tabs, in ten rounds. Every call must run
// once, in the document that it was meant for, and nothing may pile up from round to round.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { connect, scenario, site } from "./session.js";

const ROUNDS = 10;
const AT_ONCE = 10;
const SLACK_MB = { mainMB: 10, allMB: 50 };
const [CALLS, NAVIGATIONS, TABS] = [100_000, 2000, 500].map((all) =>
  Math.ceil((all * Number(scenario)) / ROUNDS),
);

const PAGE = `<iframe src=/frame></iframe><script>
  let runs = 0;
  tool("count", ({ id }) => ({ id, run: ++runs, page: location.search }));
  tool("wait", () => new Promise(() => report(location.search)));
</script>`;
const web = await site({ "/": PAGE, "/frame": `<script>tool("inner", () => {})</script>` });
const mcp = await connect();
let lastId = 0;

/** Loads a new document, and gives what calls its tool some number of times at once. */
async function load(command) {
  const page = `?${++lastId}`;
  const pages = await mcp.call(command, { url: web.url + page });
  const pageId = Number(/^(\d+): .*\[selected\]/m.exec(pages)[1]);
  let runs = 0;
  async function once() {
    const id = ++lastId;
    const { output } = await mcp.execute("count", { pageId, input: { id } });
    assert.deepEqual([output.id, output.page], [id, page]);
    return output.run;
  }
  async function call(times) {
    const seen = await Promise.all(Array.from({ length: times }, once));
    const expected = seen.map(() => ++runs);
    assert.deepEqual(new Set(seen), new Set(expected));
  }
  return { page, pageId, call };
}

/** Gives `[]` for a process that has just ended. */
function attempt(read) {
  try {
    return read();
  } catch {
    return [];
  }
}

/** Of the processes with this test's home folder, other than this one. */
function footprint() {
  const read = (id, file) => String(attempt(() => readFileSync(`/proc/${id}/${file}`)));
  const isOurs = (id) => read(id, "environ").includes(`HOME=${process.env.HOME}\0`);
  const ids = readdirSync("/proc").filter(
    (id) => /^\d+$/.test(id) && Number(id) !== process.pid && isOurs(id),
  );
  const megabytes = (id) => (/^Pss_Anon:\s+(\d+)/m.exec(read(id, "smaps_rollup"))?.[1] ?? 0) / 1024;
  const main = ids.find((id) => read(id, "comm") === "wrybill\n");
  const files = readdirSync(`/proc/${main}/fd`).flatMap((fd) =>
    attempt(() => readlinkSync(`/proc/${main}/fd/${fd}`)),
  );
  return {
    allMB: Math.round(ids.reduce((sum, id) => sum + megabytes(id), 0)),
    mainMB: Math.round(megabytes(main)),
    // WebKit opens these once, some seconds in, to watch the system's memory.
    files: files.filter((file) => !/^\/(proc|sys)/.test(file)).length,
    processes: ids.length,
  };
}

async function round() {
  const first = await load("navigate_page");
  for (let made = 0; made < CALLS; made += AT_ONCE) await first.call(AT_ONCE);

  for (let left = NAVIGATIONS, current = first; left > 0; left--) {
    const stranded = mcp.execute("wait", { pageId: current.pageId });
    await web.reported(current.page);
    current = await load("navigate_page");
    assert.equal((await stranded).status, "Unknown");
    await current.call(1);
  }
  assert.equal(new Set(web.reports).size, web.reports.length);

  for (let left = TABS; left > 0; left--) {
    const { page, pageId, call } = await load("new_page");
    await call(1);
    const stranded = mcp.execute("wait", { pageId });
    await web.reported(page);
    await mcp.call("close_page", { pageId });
    assert.equal((await stranded).status, "Canceled");
  }
}

/** Closed tabs' processes take a moment to end. */
async function settled(isAsBefore) {
  for (let tries = 0; tries < 600 && !isAsBefore(footprint()); tries++) await pause(50);
  return footprint();
}

await load("navigate_page");
// The engine keeps the process of one closed tab for the site, so two tabs is the most to stay.
const second = await load("new_page");
const most = footprint();
await mcp.call("close_page", { pageId: second.pageId });

const footprints = [];
// A web process swings by hundreds of megabytes between collections, so the low points count.
const lowest = (key, rounds) => Math.min(...rounds.map((it) => it[key]));
const hasGrown = (key) =>
  lowest(key, footprints.slice(-3)) >= lowest(key, footprints.slice(1, 4)) + SLACK_MB[key];
// A short run can end before its first collection. Further rounds bring one, and only add to a leak.
const goesOn = (number) => number <= ROUNDS || (hasGrown("allMB") && number <= 5 * ROUNDS);
for (let number = 1; goesOn(number); number++) {
  await round();
  const isAsBefore = (now) => now.processes <= most.processes && now.files <= most.files + 4;
  const now = await settled(isAsBefore);
  console.log(`round ${number}:`, now);
  assert.ok(isAsBefore(now), `at the start: ${JSON.stringify(most)}`);
  footprints.push(now);
}
for (const key of Object.keys(SLACK_MB)) assert.ok(!hasGrown(key), key);
await mcp.close();
process.exit();
