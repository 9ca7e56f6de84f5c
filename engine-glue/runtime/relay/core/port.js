// This world's end of the port. What comes from the page's world is untrusted.

const port = new EventTarget();

/**
 * An event that both worlds hold. Its related target passes a node between them, and since it is
 * not dispatched for that, a node in a shadow tree is not retargeted.
 */
const carrier = new MouseEvent(OFFER, { relatedTarget: port });

const offerPort = () => carrier.type === OFFER && dispatchEvent(carrier);

/** @param {Node} node */
const carry = (node) =>
  carrier.initMouseEvent(
    "",
    false,
    false,
    window,
    0,
    0,
    0,
    0,
    0,
    false,
    false,
    false,
    false,
    0,
    node,
  );
const carried = () => /** @type {any} */ (carrier.relatedTarget);

/** @param {ToPage} message */
const toPage = (message) => port.dispatchEvent(new CustomEvent("to-page", { detail: message }));

/**
 * @param {number} document
 * @param {Window | null} view
 */
const handWindow = (document, view) =>
  port.dispatchEvent(new MessageEvent("window-to-page", { data: document, source: view }));

/**
 * Sends on a request whose answer depends on which forms and frames exist right now.
 * @template {"register" | "list" | "execute"} Type
 * @param {Type} type
 * @param {RelayMessages[Type]} body
 */
function request(type, body) {
  if (isBacklogged()) {
    const error = {
      name: "QuotaExceededError",
      message: "The page makes WebMCP requests too quickly.",
    };
    return void toPage({ type: "settled", key: body.key, error, output: null });
  }
  fewestOpenPosts = 2;
  // The page may ask before the browser has read its source.
  if (type === "list") suspectShadowRoots();
  if (type !== "register") firstNeighbour().core?.reportTo(relay);
  // While the parser runs, each registration would have to look at the whole document.
  if (type === "list" || (type === "register" && isLookDue && !isParsing())) catchUp();
  else dropRemovedForms();
  surveyIfRemoved();
  tell(type, body);
}

/** @type {number | undefined} */
let holdTimer;

/** @param {boolean} held */
function hold(held) {
  if (held === (holdTimer !== undefined)) return;
  clearTimeout(holdTimer);
  holdTimer = held ? setTimeout(holdExpired, LIMITS.holdSeconds * 1000) : undefined;
  if (!held) catchUp();
  tell("hold", { held });
}

function holdExpired() {
  console.warn(`waitForToolsUntil() has not settled after ${LIMITS.holdSeconds} seconds.`);
  hold(false);
}

/** @type {Set<string>} */
const noted = new Set();

/** @param {PageRequests["note"]["note"]} note */
function noteOnce(note) {
  if (noted.has(note)) return;
  noted.add(note);
  tell("note", { note });
}

/**
 * Reports a call's end after the changes it made, so that its caller sees the tools it left.
 * @template {"result" | "failure"} Type
 * @param {Type} type
 * @param {RelayMessages[Type]} body
 */
function finish(type, body) {
  formCalls.get(body.call)?.close();
  catchUp(true);
  tell(type, body);
}

/** @type {{ [Type in keyof (PageRequests & PageNotices)]: (body: (PageRequests & PageNotices)[Type]) => void }} */
const fromPage = {
  register: ({ stack, ...body }) =>
    request("register", { ...body, kind: "script", provenance: scriptProvenance(stack) }),
  list: (body) => request("list", body),
  execute: (body) => request("execute", body),
  unregister: (body) => tell("unregister", body),
  cancel: (body) => tell("cancel", body),
  progress: (body) => tell("progress", body),
  result(body) {
    formCalls.get(body.call)?.checkResponse();
    finish("result", body);
  },
  failure: (body) => finish("failure", { ...body, stack: pageStack(body.stack) }),
  hold: ({ held }) => hold(held),
  relaxed: () => tell("relaxed", {}),
  note: ({ note }) => noteOnce(note),
  rewrite: ({ css }) => toPage({ type: "rewritten", css: withMarkers(css) }),
  shadowRoots: expectShadowRoots,
  parsed: () => findShadowRoots(carried()),
  attempt: ({ call }) => formCalls.get(call)?.attempt(),
  submitting: ({ call }) => formCalls.get(call)?.submitting(),
  sent: ({ call }) => formCalls.get(call)?.sent(),
};

port.addEventListener("shadow-root", () => addShadowRoot(carried()));
port.addEventListener("greeting", (event) => posted(/** @type {MessageEvent} */ (event)));
port.addEventListener("to-relay", (event) => {
  const { type, body } = /** @type {CustomEvent} */ (event).detail;
  if (Object.hasOwn(fromPage, type)) /** @type {any} */ (fromPage)[type](body);
});
