// This document's frames. A child posts its token here, which proves which element holds it.

/**
 * @typedef {object} Frame
 * @property {number} slot
 * @property {Window} view
 * @property {Element} [element]
 * @property {number} [token] Its latest document's.
 * @property {ReturnType<typeof termsOf>} terms As they were when that document started.
 * @property {boolean} [isNeighbour] Whether that document is same-origin.
 */

const ORPHANED_AFTER_MS = 2000;

/** @type {Map<Window, Frame>} */
const childFrames = new Map();
let lastSlot = 0;

/** @type {Map<Element, ReturnType<typeof termsOf>>} */
const termsAtLoad = new Map();
const greetedSinceLoad = new WeakSet();

function joinParent() {
  greetParent({ token: relay.token });
  // The browser ignores this unless no parent has answered.
  if (!relay.parent) setTimeout(() => tell("orphaned", {}), ORPHANED_AFTER_MS);
}

/**
 * A child's page can forge a greeting, but not with its relay's token, nor for another origin.
 * @param {MessageEvent<string>} message
 */
function posted({ data, origin, source }) {
  const view = /** @type {Window | null} */ (source);
  const greeting = parseGreeting(data.slice(GREETING.length));
  if (!greeting || isBacklogged()) return;
  if (greeting.sleeper && origin !== "null") greeting.sleeper.origin = origin;
  else if (greeting.sleeper && !isFile) greeting.sleeper.origin = "null";
  if (view && !view.closed) {
    if (view !== window && view.parent === window) greeted(greeting, view, false);
  } else if (!greeting.sleeper) tell("disown", { child: greeting.token });
}

/**
 * @param {string} json
 * @returns {Greeting | undefined}
 */
function parseGreeting(json) {
  try {
    const { token, sleeper } = JSON.parse(json);
    return { token: Number(token), sleeper: sleeper && { ...sleeper } };
  } catch {
    return undefined;
  }
}

/**
 * What an element allows the document in it.
 * @param {Element} [element]
 */
function termsOf(element) {
  const iframe =
    element?.localName === "iframe" ? /** @type {HTMLIFrameElement} */ (element) : null;
  return {
    allow: iframe?.getAttribute("allow") ?? "",
    src: iframe?.getAttribute("src") && !iframe.hasAttribute("srcdoc") ? iframe.src : null,
    sandbox: iframe?.getAttribute("sandbox") ?? null,
  };
}

/**
 * A greeting can still be queued when the frame has loaded, and the page may then change the terms.
 * @param {Element} element
 */
function frameLoaded(element) {
  if (greetedSinceLoad.delete(element)) return;
  termsAtLoad.set(element, termsOf(element));
  later(() => termsAtLoad.delete(element));
}

/**
 * @param {Greeting} greeting
 * @param {Window} view
 * @param {boolean} isNeighbour
 */
function greeted({ token, sleeper }, view, isNeighbour) {
  /** @type {Frame} */
  const frame = childFrames.get(view) ?? {
    slot: ++lastSlot,
    view,
    element: elementOf(view, isNeighbour, sleeper?.url),
    terms: termsOf(),
  };
  const { element } = frame;
  childFrames.set(view, frame);
  const woke = frame.token === token;
  if (!woke) {
    frame.terms = (element && termsAtLoad.get(element)) ?? termsOf(element);
    if (element && !termsAtLoad.has(element)) greetedSinceLoad.add(element);
  }
  frame.token = token;
  frame.isNeighbour = isNeighbour;
  tell("adopt", { child: token, step: stepOf(frame), sleeper, woke, ...frame.terms });
  flush();
}

/**
 * No script runs in a frame that waits for its first document, yet a form can name it as its target.
 * @param {string} name
 * @param {Window} view
 */
function reportEmptyFrames(name, view) {
  for (let i = 0; i < view.length; i++) reportEmptyFrames(name, view[i]);
  try {
    if (view.name !== name || relayOf(view)) return;
  } catch {
    return; // It is of another origin.
  }
  const sleeper = { ...identity, url: "about:blank", name };
  coreOf(view.parent)?.greeted({ token: 0, sleeper }, view, true);
}

/** @param {Window} [view] */
function wakeFrame(view) {
  if (view && relayOf(view)) coreOf(view);
  else view?.postMessage(GREETING, "*");
}

/**
 * The outermost relay that this one can reach through its parents.
 * @returns {Relay}
 */
const firstNeighbour = (from = relay) => (from.parent ? firstNeighbour(from.parent) : from);

/**
 * A page can change the documents of its origin, and ask for their tools in the same task.
 * @param {Relay} asker
 */
function reportTo(asker) {
  if (asker !== relay) {
    catchUp();
    flush();
  }
  for (const { view, isNeighbour } of childFrames.values()) {
    const neighbour = isNeighbour && !view.closed ? relayOf(view) : undefined;
    if (neighbour?.core) neighbour.core.reportTo(asker);
    else neighbour?.peek();
  }
}

/**
 * @param {Window} view
 * @param {boolean} isNeighbour
 * @param {string} [url]
 * @returns {Element | undefined}
 */
function elementOf(view, isNeighbour, url) {
  const holdersIn = (/** @type {ParentNode} */ root) => selectAll(root, "iframe, frame, object");
  const holds = (/** @type {HTMLIFrameElement} */ element) => element.contentWindow === view;
  // An element that the child's side sees first would make it build the prototypes for it.
  const holders = holdersIn(ownDocument);
  if (isNeighbour && view.frameElement) return view.frameElement;
  // Reading the window of a frame that is still empty makes a global object for nothing.
  return (
    holders.find((element) => element.src === url && holds(element)) ??
    holders.find(holds) ??
    allRoots("every").flatMap(holdersIn).find(holds)
  );
}

/**
 * @param {Frame} frame
 * @returns {Step}
 */
function stepOf({ slot, view }) {
  const index = Array.prototype.indexOf.call(window, view);
  return { slot, index: index < 0 ? null : index };
}

function survey() {
  for (const view of childFrames.keys()) if (view.closed) childFrames.delete(view);
  tell("survey", { frames: [...childFrames.values()].map(stepOf) });
}

/** A frame says no farewell if it sleeps or has yet to load, so its parent must notice. */
function surveyIfRemoved() {
  if ([...childFrames.keys()].some((view) => view.closed)) survey();
}

/** @param {number} slot */
const frameAt = (slot) => [...childFrames.values()].find((frame) => frame.slot === slot)?.view;

/**
 * The window at the end of a route. A frame in another origin's shadow tree is out of reach.
 * @param {Route} route
 */
function follow({ up, down }) {
  /** @type {Window | undefined} */
  let view = window;
  for (let i = 0; i < up; i++) view = view?.parent;
  for (const { slot, index } of down) {
    if (!view) break;
    /** @type {Window | undefined} */
    const indexed = index !== null && index < view.length ? view[index] : undefined;
    view = relayOf(view)?.core?.frameAt(slot) ?? indexed;
  }
  return view ?? null;
}
