// Starts this world's core when the relay wakes, and wakes the relay when the page needs it.

/** @type {typeof CORE | undefined} */
let core;

/** Gives the core, unless the document has left its frame. */
function wake() {
  if (!core && viewOf(ownDocument)) dispatch(window, new NativeEvent(ASK));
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
  wake()?.passGreeting(event);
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
  if (ownDocument !== document) return false;
  listenToWindow();
  wake();
  return true;
}

// Until the first write after this call, nothing could wake the relay.
trapMethod(Document.prototype, "open", (native, receiver, args) => {
  if (receiver === ownDocument) wake();
  return apply(native, receiver, args);
});

listenToWindow();
// The two worlds start in no fixed order, so a relay that is awake may have offered already.
if (window === top) wake();
