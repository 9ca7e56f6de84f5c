// This world's end of the port. Events on it are handled synchronously by the relay.

const NativeCustomEvent = CustomEvent;
const detailOf = getterOf(CustomEvent.prototype, "detail");
const sourceOf = getterOf(MessageEvent.prototype, "source");
const dataOf = getterOf(MessageEvent.prototype, "data");

/**
 * @template {keyof (PageRequests & PageNotices)} Type
 * @param {Type} type
 * @param {(PageRequests & PageNotices)[Type]} body
 */
function send(type, body) {
  const init = { __proto__: null, detail: { type, body } };
  dispatch(port, new NativeCustomEvent("to-relay", init));
}

/**
 * The windows of the documents whose tools were listed here; `null` once a document is gone.
 * @type {Record<number, Window | null>}
 */
const windows = table();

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
