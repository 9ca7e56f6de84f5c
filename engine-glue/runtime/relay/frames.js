// This document's frames. A child posts its token here, which proves which element holds it.

/** @typedef {{ slot: number, view: Window, element?: Element }} Frame */

const GREETING = "wrybill-frame:";
const ORPHANED_AFTER_MS = 2000;

/** @type {Map<Window, Frame>} */
const childFrames = new Map();
let lastSlot = 0;

/** @type {Map<Element, ReturnType<typeof termsOf>>} */
const termsAtLoad = new Map();

function greetParent() {
  // The browser does not see the source of a `srcdoc`.
  if (location.protocol === "about:") rootsSuspected = true;
  const neighbour = relayOf(parent);
  if (neighbour) return neighbour.adopt(TOKEN, window);
  parent.postMessage(GREETING + TOKEN, "*");
  // The browser ignores this unless no parent has answered.
  setTimeout(() => tell("orphaned", {}), ORPHANED_AFTER_MS);
}

/** @param {MessageEvent} event */
function interceptGreeting(event) {
  const view = /** @type {Window | null} */ (event.source);
  if (!event.isTrusted || typeof event.data !== "string" || !event.data.startsWith(GREETING))
    return;
  event.stopImmediatePropagation();
  const child = Number(event.data.slice(GREETING.length));
  if (isBacklogged()) return;
  if (!view || view.closed) tell("disown", { child });
  else if (view !== window && view.parent === window) adopt(child, view);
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
  termsAtLoad.set(element, termsOf(element));
  later(() => termsAtLoad.delete(element));
}

/**
 * @param {number} child
 * @param {Window} view
 */
function adopt(child, view) {
  const frame = childFrames.get(view) ?? { slot: ++lastSlot, view, element: elementOf(view) };
  const { element } = frame;
  childFrames.set(view, frame);
  const terms = (element && termsAtLoad.get(element)) ?? termsOf(element);
  tell("adopt", { child, step: stepOf(frame), ...terms });
  flush();
}

/** @param {Window} view */
function elementOf(view) {
  if (relayOf(view) && view.frameElement) return view.frameElement;
  const find = (/** @type {ParentNode} */ root) =>
    selectAll(root, "iframe, frame, object").find((element) => element.contentWindow === view);
  return /** @type {Element | undefined} */ (
    find(ownDocument) ?? allRoots(true).map(find).find(Boolean)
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

/** A frame that is removed before it has loaded gets no `pagehide`, so its parent must notice. */
function surveyIfRemoved() {
  for (const view of childFrames.keys()) if (view.closed) return survey();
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
    view = relayOf(view)?.frameAt(slot) ?? indexed;
  }
  return view ?? null;
}
