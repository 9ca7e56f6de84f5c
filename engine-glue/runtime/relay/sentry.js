// All that runs in a subframe until it needs WebMCP, which most never do. Its parent speaks for it.

/**
 * What a relay shows to later runs of this script and to the relays of same-origin frames.
 * @typedef {object} Relay
 * @property {number} token
 * @property {string} origin
 * @property {() => boolean} rerun Whether it still serves the window's document.
 * @property {() => typeof CORE} wake
 * @property {() => void} [peek] Absent until the document is parsed, and where scripts may not run.
 * @property {typeof CORE} [core]
 */

/** Observing a change costs more than making it, so after a large one the document is polled. */
const BLIND = { looks: 40, pauseMs: 250, afterNodes: 200 };

const parentRelay = window === top ? undefined : relayOf(parent);

/** WebKit gives every file an opaque origin of its own, which its blank frames inherit. */
const isFile = ownUrl.startsWith("file:") || parentRelay?.origin === "file://";

/** @type {Relay} */
const relay = {
  // This world has a generator of its own with a secret seed, and `crypto` would start a thread.
  token: Math.floor(Math.random() * 2 ** 53),
  origin: isFile ? "file://" : self.origin,
  rerun,
  wake,
  peek: undefined,
  core: undefined,
};

/** @type {Identity} */
const identity = { origin: relay.origin, url: ownUrl, secure: isSecure, name: window.name };

function wake() {
  if (!relay.core) {
    lookout?.disconnect();
    relay.core = startCore();
    relay.core.start();
  }
  return relay.core;
}

/** @param {Greeting} greeting */
function greetParent(greeting) {
  if (parentRelay) parentRelay.wake().greeted(greeting, window);
  else parent.postMessage(GREETING + JSON.stringify(greeting), "*");
}

/** @type {MutationObserver | undefined} */
let lookout;
let blindPeeks = 0;

/** Wakes for a form tool. */
function peek() {
  if (relay.core || Document.prototype.querySelector.call(ownDocument, "form[toolname]")) wake();
}

function keepLookout() {
  peek();
  if (relay.core) return;
  if (blindPeeks-- > 0) return void setTimeout(keepLookout, BLIND.pauseMs);
  lookout ??= new MutationObserver((records, observer) => {
    observer.disconnect();
    blindPeeks = records.length > BLIND.afterNodes ? BLIND.looks : 1;
    keepLookout();
  });
  lookout.observe(ownDocument, { subtree: true, childList: true, attributeFilter: ["toolname"] });
}

/** The browser cannot read a subframe's HTML. XPath gives its text without wrapping any element. */
function checkParsed() {
  relay.peek = peek;
  if (relay.core) return;
  const text = Document.prototype.evaluate.call(ownDocument, "string(/)", ownDocument).stringValue;
  if (text.includes(":tool-") || text.includes("modelContext")) wake();
  else keepLookout();
}

/** @param {Event} ask */
function answer(ask) {
  if (ownDocument !== document) return;
  ask.stopImmediatePropagation();
  wake().asked(ask);
}

function standGuard() {
  addEventListener(ASK, answer, true);
  addEventListener("DOMContentLoaded", checkParsed, { capture: true, once: true });
}

function rerun() {
  if (ownDocument !== document) return false;
  standGuard();
  relay.core?.reopened();
  return true;
}

/** @type {any} */ (window)[Symbol.for("relay")] = relay;
standGuard();
if (window === top) wake();
else greetParent({ token: relay.token, sleeper: identity });
