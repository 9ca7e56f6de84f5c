// What is measured. Each function does one round, checks its results, and gives one figure a row.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { WRYBILL } from "./browsers.js";
import { desktop, Program } from "./processes.js";
import { nextReport, ORIGIN } from "./site.js";

const ECHO = `${ORIGIN}/echo`;
/** Both browsers go on starting for a while after their first result. */
const SETTLING_MS = 1000;
const SMOKE_CASES = 100;

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The first third warms up. */
const warmMedian = (times) => median(times.slice(Math.floor(times.length / 3)));

async function repeat(count, action, check) {
  const times = [];
  while (times.length < count) {
    const start = performance.now();
    const result = await action();
    times.push(performance.now() - start);
    check(result);
  }
  return warmMedian(times);
}

async function settleOnEcho(browser) {
  await browser.visit(ECHO);
  await pause(SETTLING_MS);
}

/** Runs a command of the real binary, and gives what it prints. */
async function command(args) {
  const program = new Program((home) => [WRYBILL, ...args(home)]);
  const [output, { code, said }] = await Promise.all([text(program.child.stdout), program.ended]);
  const elapsed = performance.now() - program.started;
  await program.finish();
  assert.equal(code, 0, said);
  return { output, elapsed };
}

export async function launchHeadless(launch) {
  await using browser = await launch();
  await browser.visit(ECHO);
  assert.deepEqual(await browser.call("echo", { n: 1 }), { n: 1 });
  return [performance.now() - browser.program.started];
}

export async function launchWindow(launch) {
  await using screen = await desktop();
  return await launchHeadless(() => launch({ screen }));
}

export async function memoryHeadless(launch) {
  await using browser = await launch();
  await settleOnEcho(browser);
  return [browser.program.memory()];
}

export async function memoryWindow(launch) {
  await using screen = await desktop();
  await using browser = await launch({ screen });
  await settleOnEcho(browser);
  const weigh = () => browser.program.memory() + screen.memory();
  const one = weigh();
  for (let tabs = 1; tabs < 10; tabs++) await browser.addTab(ECHO);
  await pause(SETTLING_MS);
  return [one, weigh()];
}

/** @typedef {{tool: "echo" | "text", n: number, count: number}} Series */

const checkOutput = ({ tool, n }, output) =>
  assert.equal(tool === "echo" ? output.n : output.length, n);

/** @param {Series[]} series */
export async function calls(launch, series) {
  await using browser = await launch();
  await settleOnEcho(browser);
  const medians = [];
  for (const one of series) {
    const call = () => browser.call(one.tool, { n: one.n });
    medians.push(await repeat(one.count, call, (output) => checkOutput(one, output)));
  }
  return medians;
}

/**
 * The durations that `wrybill ask` reports, each from before the gate until the result is back.
 * @param {Series[]} series
 */
export async function agentCalls(series) {
  const medians = [];
  for (const one of series) {
    const model = ["--model=openai:scripted", `--base-url=${ORIGIN}/v1`];
    const prompt = `${one.tool} ${one.n} ${one.count}`;
    const { output } = await command(() => ["ask", ECHO, prompt, "--json", ...model]);
    const { calls } = JSON.parse(output);
    assert.equal(calls.length, one.count);
    calls.forEach((call) => checkOutput(one, call.output));
    medians.push(warmMedian(calls.map((call) => call.durationMs)));
  }
  return medians;
}

export async function lists(launch) {
  await using browser = await launch();
  const medians = [];
  for (const [path, n] of [
    ["tools", 10],
    ["tools", 1000],
    ["frames", 50],
  ]) {
    await browser.visit(`${ORIGIN}/${path}?n=${n}`);
    await pause(SETTLING_MS / 2);
    const list = () => browser.list({ inFrames: path === "frames" });
    medians.push(await repeat(30, list, (listed) => assert.equal(listed, n)));
  }
  return medians;
}

/** The figures that a page in `pages/` reports for these jobs. */
export async function inPage(open, side, page, jobs) {
  const report = nextReport(`${side}`);
  await using browser = open(`${ORIGIN}/${page}?side=${side}`);
  const times = await report;
  return jobs.map((job) => times[job] ?? assert.fail(`${page} has no job ${job}`));
}

export async function smokeRun() {
  const cases = Array.from({ length: SMOKE_CASES }, (_, n) => ({
    messages: [{ role: "user", type: "message", content: `Echo ${n}` }],
    expectedCall: [{ functionName: "echo", arguments: { n }, result: { n } }],
  }));
  const { elapsed } = await command((home) => {
    writeFileSync(`${home}/cases.json`, JSON.stringify(cases));
    return ["eval", "cases.json", "--smoke", "--url", ECHO];
  });
  return [elapsed];
}

/** As in a smoke run, each case gets a page with fresh storage. */
export async function smokeSteps(launch) {
  await using browser = await launch();
  for (let n = 0; n < SMOKE_CASES; n++) {
    const pages = await browser.command("new_page", { url: ECHO, isolatedContext: `case${n}` });
    const pageId = Number(/^(\d+): .*\[selected\]/m.exec(pages)[1]);
    assert.deepEqual(await browser.call("echo", { n }, pageId), { n });
    await browser.command("close_page", { pageId });
  }
  return [performance.now() - browser.program.started];
}
