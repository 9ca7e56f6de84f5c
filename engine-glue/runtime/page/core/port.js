// This world's end of the port. Events on it are handled synchronously by the relay.

/** The relay's offer. Its related target also passes nodes between the two worlds. */
const carrier = offer;
const port = relatedTargetOf(carrier);

/**
 * Puts a node where the relay can take it.
 * @param {Node} node
 */
const carry = (node) =>
  initMouseEvent(
    carrier,
    "",
    false,
    false,
    null,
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
const carried = () => relatedTargetOf(carrier);

/**
 * @template {keyof (PageRequests & PageNotices)} Type
 * @param {Type} type
 * @param {(PageRequests & PageNotices)[Type]} body
 */
function send(type, body) {
  const init = { __proto__: null, detail: { type, body } };
  dispatch(port, new NativeCustomEvent("to-relay", init));
}

/** @param {MessageEvent} event */
function passGreeting(event) {
  const init = {
    __proto__: null,
    data: dataOf(event),
    origin: originOf(event),
    source: sourceOf(event),
  };
  dispatch(port, new NativeMessageEvent("greeting", init));
}

/** @type {{ [Message in ToPage as Message["type"]]?: (message: Message) => void }} */
const handlers = table();

listen(port, "to-page", (/** @type {Event} */ event) => {
  const message = detailOf(event);
  /** @type {any} */ (handlers)[message.type]?.(message);
});
listen(port, "window-to-page", (/** @type {Event} */ event) => {
  windows[dataOf(event)] = sourceOf(event);
});
handlers.gone = (message) => (windows[message.document] = null);
