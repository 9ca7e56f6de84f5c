// All that runs in a subframe until it needs WebMCP, which most never do. Its parent speaks for it.

/**
 * What a relay shows to later runs of this script and to the relays of same-origin frames.
 * @typedef {object} Relay
 * @property {number} token
 * @property {string} origin
 * @property {Relay} [parent] If that is same-origin.
 * @property {() => boolean} rerun Whether it still serves the window's document.
 * @property {() => void} peek
 * @property {typeof CORE} [core]
 */

/** Observing a change costs more than making it, so after a large one the document is polled. */
const BLIND = { looks: 40, pauseMs: 250, afterNodes: 200 };
/** A document that takes longer than this to parse, or never ends, is looked at as it is. */
const PARSING_MS = 1000;
/**
 * Each element that a script sees costs a wrapper, so this leaves out the commonest that cannot have
 * a shadow root. It also leaves out forms, whose controls can be named "shadowRoot".
 */
const POSSIBLE_HOSTS =
  ":not(form, a, b, i, em, strong, code, sup, br, img, ul, li, tr, td, th, button, input, label, " +
  "option, svg, g, path, html, head, meta, link, title, style, script)";

const parentRelay = window === top ? undefined : relayOf(parent);

/** WebKit gives every file an opaque origin of its own, which its blank frames inherit. */
const isFile = ownUrl.startsWith("file:") || parentRelay?.origin === "file://";

/** @type {Relay} */
const relay = {
  // This world has a generator of its own with a secret seed, and `crypto` would start a thread.
  token: Math.floor(Math.random() * 2 ** 53),
  origin: isFile ? "file://" : self.origin,
  parent: parentRelay,
  rerun,
  peek,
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

/**
 * Wakes a same-origin window's relay. Where scripts may not run it hears no event and sleeps on,
 * as it must, since it could answer nothing.
 * @param {Window} view
 */
function coreOf(view) {
  const neighbour = relayOf(view);
  if (neighbour && !neighbour.core) view.dispatchEvent(new Event(ASK));
  return neighbour?.core;
}

/** @param {Greeting} greeting */
function greetParent(greeting) {
  // Assigning `document.domain` may have closed the parent's window to this one since.
  if (parentRelay) (parentRelay.core ?? coreOf(parent))?.greeted(greeting, window, true);
  else parent.postMessage(GREETING + JSON.stringify(greeting), "*");
}

/** @type {MutationObserver | undefined} */
let lookout;
let blindPeeks = 0;
let peekTimer = 0;
/** Parsing is over, or has had its time. */
let isReadable = false;

/** Wakes for a form tool. */
function peek() {
  if (Document.prototype.querySelector.call(ownDocument, "form[toolname]")) coreOf(window);
}

function keepLookout() {
  peek();
  if (relay.core) return;
  clearTimeout(peekTimer);
  if (blindPeeks-- > 0) return void (peekTimer = setTimeout(keepLookout, BLIND.pauseMs));
  lookout ??= new MutationObserver((records, observer) => {
    observer.disconnect();
    blindPeeks = records.length > BLIND.afterNodes ? BLIND.looks : 1;
    keepLookout();
  });
  lookout.observe(ownDocument, { subtree: true, childList: true, attributeFilter: ["toolname"] });
}

/** The browser cannot read a subframe's HTML. XPath gives its text without wrapping any element. */
function checkParsed() {
  if (ownDocument !== document) return;
  clearTimeout(peekTimer);
  isReadable = true;
  if (relay.core) return relay.core.look();
  const { evaluate, querySelectorAll } = Document.prototype;
  const text = evaluate.call(ownDocument, "string(/)", ownDocument).stringValue;
  const hosts = () => querySelectorAll.call(ownDocument, POSSIBLE_HOSTS);
  const hasRoots = () => Array.prototype.some.call(hosts(), (element) => element.shadowRoot);
  if (text.includes(":tool-") || text.includes("modelContext") || hasRoots()) wake();
  else keepLookout();
}

/** @param {Event} ask */
function answer(ask) {
  if (ownDocument !== document) return;
  ask.stopImmediatePropagation();
  wake().offerPort();
}

/**
 * A frame of another origin can load before its greeting comes.
 * @param {Event} event
 */
function somethingLoaded(event) {
  if (relay.core || window.length > 0) wake().elementLoaded(event);
}

/** Between `pagehide` and `pageshow`. */
let hidden = false;

/**
 * The page's own listener may yet wake the relay, which can join the page only when that returns.
 * @param {PageTransitionEvent} event
 */
function leaving({ isTrusted, persisted }) {
  if (relay.core || !isTrusted || !persisted) return;
  hidden = true;
  const returned = () => {
    hidden = false;
    relay.core?.join();
  };
  addEventListener("pageshow", returned, { capture: true, once: true });
}

function standGuard() {
  isReadable = false;
  clearTimeout(peekTimer);
  peekTimer = setTimeout(checkParsed, PARSING_MS);
  addEventListener(ASK, answer, true);
  addEventListener("DOMContentLoaded", checkParsed, true);
  addEventListener("pagehide", leaving, true);
  // An element's `load` event stops short of the window.
  EventTarget.prototype.addEventListener.call(ownDocument, "load", somethingLoaded, true);
}

/** By `document.open()`, after which the page may never close it. */
let wasReopened = false;

function rerun() {
  if (ownDocument !== document) return false;
  standGuard();
  wasReopened = true;
  if (relay.core) relay.core.reopened();
  else coreOf(window);
  return true;
}

/** @type {any} */ (window)[Symbol.for("relay")] = relay;
standGuard();
if (window === top) wake();
else greetParent({ token: relay.token, sleeper: identity });
