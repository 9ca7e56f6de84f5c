// This document's frames. A child posts its token here, which proves which element holds it.

/** @typedef {{ slot: number, view: Window, element?: Element, loading: boolean }} Frame */

const GREETING = "wrybill-frame:";
const ORPHANED_AFTER_MS = 2000;
const LOADING_CHECK_MS = 100;

/** @type {Map<Window, Frame>} */
const childFrames = new Map();
let lastSlot = 0;
let frameCount = 0;
/** @type {number | undefined} */
let orphanTimer;
/** @type {number | undefined} */
let loadingTimer;

function greetParent() {
  const neighbour = relayOf(parent);
  if (neighbour) neighbour.adopt(TOKEN, window);
  else parent.postMessage(GREETING + TOKEN, "*");
  orphanTimer = setTimeout(() => tell("orphaned", {}), ORPHANED_AFTER_MS);
}

/** @param {MessageEvent} event */
function interceptGreeting(event) {
  const view = /** @type {Window | null} */ (event.source);
  if (!event.isTrusted || typeof event.data !== "string" || !event.data.startsWith(GREETING))
    return;
  event.stopImmediatePropagation();
  if (view !== window && view?.parent === window)
    adopt(Number(event.data.slice(GREETING.length)), view);
}

/**
 * @param {number} child
 * @param {Window} view
 */
function adopt(child, view) {
  if (view.closed || isBacklogged()) return;
  const frame = childFrames.get(view) ?? {
    slot: ++lastSlot,
    view,
    element: elementOf(view),
    loading: true,
  };
  const { element } = frame;
  childFrames.set(view, frame);
  const iframe =
    element?.localName === "iframe" ? /** @type {HTMLIFrameElement} */ (element) : null;
  tell("adopt", {
    child,
    step: stepOf(frame),
    allow: iframe?.getAttribute("allow") ?? "",
    src: iframe?.getAttribute("src") && !iframe.hasAttribute("srcdoc") ? iframe.src : null,
    sandbox: iframe?.getAttribute("sandbox") ?? null,
  });
  flush();
  frameCount = window.length;

  // A frame that is removed before it has loaded gets no `pagehide`, so watch it until then.
  frame.loading = !!element;
  element?.addEventListener("load", () => (frame.loading = false), { once: true });
  loadingTimer ??= setTimeout(watchLoadingFrames, LOADING_CHECK_MS);
}

function watchLoadingFrames() {
  surveyIfRemoved();
  const loading = [...childFrames.values()].some(
    (frame) => frame.loading && !hasLoaded(frame.view),
  );
  loadingTimer = loading ? setTimeout(watchLoadingFrames, LOADING_CHECK_MS) : undefined;
}

/**
 * A cross-origin frame's greeting can come after its `load` event, so it says so itself.
 * @param {Window} view
 */
const hasLoaded = (view) => relayOf(view)?.document.readyState === "complete";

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
  frameCount = window.length;
  tell("survey", { frames: [...childFrames.values()].map(stepOf) });
}

function surveyIfRemoved() {
  if (childFrames.size === 0) return;
  const isRemoved = (/** @type {Frame} */ frame) => frame.loading && frame.view.closed;
  if (window.length < frameCount || [...childFrames.values()].some(isRemoved)) survey();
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
