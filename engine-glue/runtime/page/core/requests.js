// The steps of `registerTool`, `getTools`, `executeTool` and `waitForToolsUntil` that need the
// page's objects. The browser makes the checks that decide them.

/** @type {Record<number, (reply: any) => void>} */
const pending = table();
let lastKey = -1;
const nextKey = () => (lastKey += 2);

handlers.settled = handlers.listed = (/** @type {{ key: number }} */ reply) => {
  const settle = pending[reply.key];
  delete pending[reply.key];
  settle?.(reply);
};

/**
 * Why this document may not use tools, once the browser has said.
 * @type {DomError | null}
 */
let refusal = null;
handlers.verdict = (verdict) => (refusal = verdict.refusal);

/**
 * Runs `action` once, when the signal aborts. Gives the function that stops watching.
 * @param {AbortSignal | undefined} signal
 * @param {() => void} action
 */
function onAbort(signal, action) {
  const stop = () => signal && unlisten(signal, "abort", listener, true);
  const listener = () => {
    if (!isAborted(signal)) return;
    stop();
    action();
  };
  if (signal) listen(signal, "abort", listener, true); // Capturing comes before the page's listeners.
  return stop;
}

/**
 * Runs `serialise`, and gives what it threw or else the reason of an aborted signal. Such a fault
 * ranks below the browser's own objections, so the browser is still asked.
 * @param {AbortSignal | undefined} signal
 * @param {() => void} serialise
 * @returns {{ reason: unknown } | undefined}
 */
function faultOf(signal, serialise) {
  try {
    serialise();
  } catch (reason) {
    return { reason };
  }
  return signal && isAborted(signal) ? { reason: reasonOf(signal) } : undefined;
}

/** @typedef {(value?: any) => void} Settle */

/** @param {unknown} value */
function toHints(value) {
  if (value === undefined) return null;
  const hints = toDictionary(value, "annotations");
  return {
    consequentialHint: !!hints.consequentialHint,
    debugging: !!hints.debugging,
    readOnlyHint: !!hints.readOnlyHint,
    untrustedContentHint: !!hints.untrustedContentHint,
  };
}

/**
 * @param {unknown} value
 * @param {unknown} optionsValue
 */
function toRegistration(value, optionsValue) {
  const tool = toDictionary(value, "The tool");
  const annotations = toHints(tool.annotations);
  const description = toRequiredString(tool.description, "description");
  const { execute } = tool;
  if (typeof execute !== "function") throw new NativeTypeError("execute is not a function.");
  const input = toOptionalObject(tool.inputSchema, "inputSchema");
  const name = toRequiredString(tool.name, "name");
  const output = toOptionalObject(tool.outputSchema, "outputSchema");
  const { title = "" } = tool;
  const definition = { name, title: `${title}`, description, annotations };
  const options = toDictionary(optionsValue, "The options argument");
  const exposedTo = toStrings(options.exposedTo, "exposedTo");
  return { definition, execute, input, output, exposedTo, signal: toSignal(options.signal) };
}

/**
 * The registrations that have a signal, by name.
 * @type {Record<string, Registration>}
 */
const abortable = table();

/** @param {Registration} registration */
function unregister(registration) {
  const { key, name } = registration;
  if (abortable[name] === registration) delete abortable[name];
  if (!registrations[key]) return;
  delete registrations[key];
  send("unregister", { key });
}

/**
 * @param {unknown} tool
 * @param {unknown} options
 * @param {unknown} stack Where the page called from.
 * @param {Settle} resolve
 * @param {Settle} reject
 */
function register(tool, options, stack, resolve, reject) {
  const { definition, execute, input, output, exposedTo, signal } = toRegistration(tool, options);
  /** @type {Pick<ToolDefinition, "inputSchema" | "outputSchema">} */
  const schemas = { inputSchema: null, outputSchema: null };
  const fault = faultOf(signal, () => {
    if (input) schemas.inputSchema = toJson(input, "inputSchema");
    if (output) schemas.outputSchema = toJson(output, "outputSchema");
  });
  const { name } = definition;
  // A page's abort listener may run before ours and register the name again.
  if (abortable[name] && isAborted(abortable[name].signal)) unregister(abortable[name]);

  const key = nextKey();
  const registration = { key, name, execute, signal };
  if (!fault) registrations[key] = registration;
  if (!fault && signal) abortable[name] ??= registration;
  const stopWatching = onAbort(fault ? undefined : signal, () => unregister(registration));
  pending[key] = ({ error }) => {
    if (error) {
      stopWatching();
      unregister(registration);
      reject(exception(error));
    } else if (fault) reject(fault.reason);
    else if (registrations[key]) resolve();
    else reject(reasonOf(signal));
  };
  send("register", { key, ...definition, ...schemas, exposedTo, stack, doomed: !!fault });
}

/**
 * The definitions of the last list. The browser sends only the others.
 * @type {Record<number, ListedTool>}
 */
let lastListed = table();

/**
 * @param {unknown} options
 * @param {Settle} resolve
 * @param {Settle} reject
 */
function list(options, resolve, reject) {
  const wanted = toDictionary(options, "The options argument").fromOrigins;
  const fromOrigins = toStrings(wanted, "fromOrigins");
  const key = nextKey();
  pending[key] = (reply) => {
    if (reply.type === "settled") return reject(exception(reply.error));
    const { order, fresh } = reply;
    const known = lastListed;
    for (let i = 0; i < fresh.length; i++) known[fresh[i].id] = fresh[i];
    lastListed = table();
    const tools = [];
    for (let i = 0; i < order.length; i++) {
      tools[i] = createTool((lastListed[order[i]] = known[order[i]]));
    }
    resolve(tools);
  };
  send("list", { key, fromOrigins });
}

/**
 * @param {unknown} handle
 * @param {unknown} given
 * @param {unknown} options
 * @param {Settle} resolve
 * @param {Settle} reject
 */
function execute(handle, given, options, resolve, reject) {
  const tool = identify(handle);
  const value = toOptionalObject(given, "The input") ?? table();
  const signal = toSignal(toDictionary(options, "The options argument").signal);
  let input = "";
  const fault = faultOf(signal, () => (input = toJson(value, "The input")));
  const key = nextKey();
  const stopWatching = onAbort(fault ? undefined : signal, () => {
    delete pending[key];
    send("cancel", { key });
    reject(reasonOf(signal));
  });
  pending[key] = ({ error, output }) => {
    stopWatching();
    if (error) reject(exception(error));
    else if (fault) reject(fault.reason);
    else resolve(output);
  };
  send("execute", { key, document: tool.document, tool: tool.id, input: fault ? null : input });
}

let holds = 0;

/** @param {unknown} promise */
function hold(promise) {
  if (refusal) throw exception(refusal);
  void holdUntil(promise);
}

/** @param {unknown} promise */
async function holdUntil(promise) {
  holds++;
  send("hold", { held: true });
  try {
    await promise;
  } catch {
    // A rejection settles it too.
  }
  if (--holds === 0) send("hold", { held: false });
}
