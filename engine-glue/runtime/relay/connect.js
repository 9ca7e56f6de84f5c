// Starts the relay once for each document, and offers the page's world the port.

/**
 * What a relay shows to later runs of this script and to the relays of same-origin frames.
 * @typedef {object} Relay
 * @property {Document} document
 * @property {number} token
 * @property {string} origin
 * @property {() => void} reopened
 * @property {(child: number, view: Window) => void} adopt
 * @property {(slot: number) => Window | undefined} frameAt
 */

/**
 * The relay in a window, if that is same-origin. It lives on this world's own global object.
 * @param {Window} view
 * @returns {Relay | undefined}
 */
function relayOf(view) {
  try {
    return /** @type {any} */ (view)[Symbol.for("relay")];
  } catch {
    return undefined;
  }
}

/** @param {(port: EventTarget, carrier: MouseEvent) => void} start */
function connect(start) {
  const running = relayOf(window);
  // `document.open()` runs the scripts again.
  if (running?.document === document) return running.reopened();

  const port = new EventTarget();
  const carrier = new MouseEvent("wrybill-offer", { relatedTarget: port, cancelable: true });
  const offer = () => dispatchEvent(carrier);
  start(port, carrier);
  const unanswered = offer();
  if (unanswered) addEventListener("wrybill-ask", offer, { once: true });
}
