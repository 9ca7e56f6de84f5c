// Runs this document's script tools when the browser says so.

/** @typedef {{ key: number, name: string, execute: Function, signal?: AbortSignal }} Registration */

/** @type {Record<number, Registration>} */
const registrations = table();

/** @type {Record<number, { name: string, controller: AbortController }>} */
const running = table();

/**
 * The tool whose `toolactivated` is due once its first task is over.
 * @type {string | undefined}
 */
let starting;

/**
 * @param {keyof typeof TOOL_EVENTS} type
 * @param {string} toolName
 */
function fireToolEvent(type, toolName) {
  const init = { __proto__: null, toolName };
  dispatch(ownContext(), new TOOL_EVENTS[type](type, init));
}

/**
 * A result as Chromium converts it: objects as JSON, and everything else as its text.
 * @param {unknown} value
 */
const toResult = (value) => `${isObject(value) ? stringify(value) : value}`;

/**
 * Reports how a tool's answer settles. What it throws is for the console and the browser's agent.
 * @param {number} call
 * @param {() => unknown} answer
 * @param {string} ifEmpty
 * @param {() => void} [done]
 */
async function report(call, answer, ifEmpty, done) {
  try {
    send("result", { call, output: toResult(await answer()) || ifEmpty });
  } catch (thrown) {
    const error = { name: "OperationError", message: "The tool failed." };
    send("failure", { call, error, ...describe(thrown) });
    logError(thrown);
  }
  done?.();
}

/** @param {any} thrown */
function describe(thrown) {
  try {
    if (typeof thrown?.message !== "string") return { detail: toResult(thrown) };
    return { detail: `${thrown.name ?? "Error"}: ${thrown.message}`, stack: `${thrown.stack}` };
  } catch {
    return {};
  }
}

handlers.invoke = ({ call, key, input }) => {
  const registration = registrations[key];
  if (!registration) {
    const error = { name: "NotFoundError", message: "The tool is no longer registered." };
    return send("failure", { call, error });
  }
  const controller = new NativeAbortController();
  starting = registration.name;
  running[call] = { name: starting, controller };
  const options = { signal: signalOf(controller) };
  const run = () => apply(registration.execute, undefined, [parse(input), options]);
  void report(call, run, "Operation succeeded", () => delete running[call]);
};

handlers.started = ({ call }) => {
  const name = starting;
  starting = undefined;
  if (running[call]) send("progress", { call, awaitsUser: false });
  if (name !== undefined) fireToolEvent("toolactivated", name);
};

handlers.abort = ({ call }) => {
  const execution = running[call];
  if (!execution) return;
  delete running[call];
  abort(execution.controller);
  fireToolEvent("toolcancel", execution.name);
};
