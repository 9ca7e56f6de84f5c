// Starts this world's core when the relay wakes, and wakes the relay when the page needs it.

/** @type {typeof CORE | undefined} */
let core;

/** Gives the core, unless the document has left its frame. */
function wake() {
  if (!core) dispatch(window, new NativeEvent(ASK));
  return core;
}

/** @param {MouseEvent} offer */
function accept(offer) {
  if (ownDocument !== document) return;
  conceal(offer);
  core ??= startCore(offer);
}

/**
 * Passes on what another frame's relay has posted. The relay could listen for itself, but reading
 * a message from its world would copy every one that the page gets.
 * @param {MessageEvent} event
 */
function intercept(event) {
  const data = dataOf(event);
  if (typeof data !== "string" || !startsWith(data, GREETING) || !event.isTrusted) return;
  conceal(event);
  const init = { __proto__: null, data, origin: originOf(event), source: sourceOf(event) };
  dispatch(window, new NativeMessageEvent(ASK, init));
}

/** @param {Event} event */
const claimSubmission = (event) => core?.claim(event);

/** Listening from the start, in the capture phase, comes before every listener of the page. */
function listenToWindow() {
  listen(window, OFFER, accept, true);
  listen(window, "message", intercept, true);
  listen(window, "submit", claimSubmission, true);
}

/** Whether this surface still serves the window's document, whose listeners are then restored. */
function rerun() {
  if (ownDocument === document) listenToWindow();
  return ownDocument === document;
}

listenToWindow();
// The two worlds start in no fixed order, so a relay that never sleeps may have offered already.
if (window === top) wake();
