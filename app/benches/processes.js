// Starts programs apart from the user's session, talks to them, and weighs them.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

const running = new Set();
process.on("exit", () => running.forEach((program) => program.child.kill()));

/** A program with an empty home folder of its own. */
export class Program {
  /**
   * @param {(home: string) => string[]} command
   * @param {{env?: object, pipes?: number}} options `pipes` counts those after standard error.
   */
  constructor(command, { env = {}, pipes = 0 } = {}) {
    const home = (this.home = mkdtempSync(join(tmpdir(), "wrybill-bench-")));
    const folders = { HOME: home, XDG_RUNTIME_DIR: home, TMPDIR: home };
    const [program, ...args] = command(home);
    this.started = performance.now();
    this.child = spawn(program, args, {
      env: { PATH: process.env.PATH, LANG: "C.UTF-8", ...folders, ...env },
      stdio: Array(3 + pipes).fill("pipe"),
      cwd: home,
    });
    running.add(this);
    let said = "";
    this.child.stderr.on("data", (text) => (said = (said + text).slice(-300)));
    /** Resolves to its exit code and last words. */
    this.ended = once(this.child, "exit").then(([code]) => ({ code, said }));
  }

  /** Its descendants, and those that have left the tree but still have its home folder. */
  #members() {
    const ids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
    const parents = new Map(ids.map((id) => [id, /^PPid:\s+(\d+)/m.exec(read(id, "status"))?.[1]]));
    const members = new Set(ids.filter((id) => read(id, "environ").includes(`=${this.home}\0`)));
    if (parents.has(String(this.child.pid))) members.add(String(this.child.pid));
    for (const member of members) {
      for (const [id, parent] of parents) if (parent === member) members.add(id);
    }
    return [...members];
  }

  /** PSS in MB. */
  memory() {
    const kilobytes = (id) => Number(/^Pss:\s+(\d+)/m.exec(read(id, "smaps_rollup"))?.[1] ?? 0);
    return this.#members().reduce((sum, id) => sum + kilobytes(id), 0) / 1024;
  }

  /** Waits for all its processes, so that they do not slow the next measurement. */
  async finish() {
    const impatience = setTimeout(() => this.child.kill("SIGKILL"), 5000);
    await this.ended;
    clearTimeout(impatience);
    for (let tries = 0; tries < 100 && this.#members().length > 0; tries++) await pause(20);
    running.delete(this);
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

function read(id, file) {
  try {
    return readFileSync(`/proc/${id}/${file}`, "latin1");
  } catch {
    return ""; // The process has ended, or is another user's.
  }
}

/** An X server for one browser's window. */
export async function desktop() {
  const flags = "-displayfd 1 -nolisten tcp -noreset -screen 0 1280x800x24".split(" ");
  const server = new Program(() => ["Xvfb", ...flags]);
  const [number] = await once(server.child.stdout, "data");
  return {
    env: { DISPLAY: `:${String(number).trim()}` },
    memory: () => server.memory(),
    [Symbol.asyncDispose]: () => (server.child.kill(), server.finish()),
  };
}

/** Requests and events as delimited JSON. The same thin client serves MCP and DevTools. */
export class Channel extends EventEmitter {
  #waiting = new Map();
  #lastId = 0;

  constructor(program, input, output, delimiter) {
    super();
    this.send = (message) => input.write(JSON.stringify(message) + delimiter);
    input.on("error", () => {}); // The program's end is reported below.
    let start = "";
    output.setEncoding("utf8").on("data", (chunk) => {
      const pieces = chunk.split(delimiter);
      pieces[0] = start + pieces[0];
      start = pieces.pop();
      for (const piece of pieces) this.#receive(JSON.parse(piece));
    });
    program.ended.then(({ code, said }) => {
      for (const { reject } of this.#waiting.values()) reject(new Error(`exit ${code}: ${said}`));
    });
  }

  request(method, params = {}, envelope = {}) {
    const id = ++this.#lastId;
    this.send({ id, method, params, ...envelope });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  #receive({ id, method, params, result, error }) {
    if (method) return void this.emit(method, params);
    const { resolve, reject } = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) reject(new Error(error.message));
    else resolve(result);
  }
}
