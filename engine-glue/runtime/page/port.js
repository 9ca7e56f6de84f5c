// This world's end of the port. Events on it are handled synchronously by the relay.

const NativeCustomEvent = CustomEvent;
const NativeInputEvent = InputEvent;
const NativeStaticRange = StaticRange;
const detailOf = getterOf(CustomEvent.prototype, "detail");
const sourceOf = getterOf(MessageEvent.prototype, "source");
const dataOf = getterOf(MessageEvent.prototype, "data");
const rangesOf = uncurry(InputEvent.prototype.getTargetRanges);
const containerOf = getterOf(AbstractRange.prototype, "startContainer");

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
 * Hands nodes to the relay. Ranges carry them, since a related target would hide a shadow tree.
 * @param {Node[]} nodes
 */
function sendNodes(nodes) {
  let next = 0;
  const range = (/** @type {Node} */ node) =>
    new NativeStaticRange({
      startContainer: node,
      startOffset: 0,
      endContainer: node,
      endOffset: 0,
    });
  const iterator = {
    next: () =>
      next < nodes.length ? { done: false, value: range(nodes[next++]) } : { done: true },
  };
  const init = { __proto__: null, targetRanges: { [ITERATOR]: () => iterator } };
  dispatch(port, new NativeInputEvent("nodes-to-relay", /** @type {any} */ (init)));
}

/**
 * The node that the relay handed over last.
 * @type {any}
 */
let handedNode;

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
listen(port, "node-to-page", (/** @type {Event} */ event) => {
  handedNode = containerOf(rangesOf(event)[0]);
});
listen(port, "window-to-page", (/** @type {Event} */ event) => {
  windows[dataOf(event)] = sourceOf(event);
});
handlers.gone = (message) => (windows[message.document] = null);
