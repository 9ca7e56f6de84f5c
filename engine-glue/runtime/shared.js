// Both worlds start with this file.

const initCarrier = MouseEvent.prototype.initMouseEvent.bind(carrier);

/**
 * Puts a node where the other world can take it.
 * @param {Node} node
 */
const carry = (node) =>
  initCarrier("", false, false, window, 0, 0, 0, 0, 0, false, false, false, false, 0, node);

/** @type {() => any} */
const carried = /** @type {any} */ (
  Object.getOwnPropertyDescriptor(MouseEvent.prototype, "relatedTarget")
).get.bind(carrier);

/** WebKit also counts `data:` documents and a blank tab as secure. */
const isSecure =
  isSecureContext &&
  location.protocol !== "data:" &&
  !(window === top && location.protocol === "about:" && self.origin === "null");
