// The built-ins that this world needs, taken before the page can overwrite them. Code here avoids
// array iteration and prototype methods for the same reason.

const { apply, construct, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } =
  Reflect;
const { parse, stringify } = JSON;
const NativePromise = Promise;
const NativeError = Error;
const NativeTypeError = TypeError;
const NativeDOMException = DOMException;
const NativeEvent = Event;
const NativeCustomEvent = CustomEvent;
const NativeMessageEvent = MessageEvent;
const NativeAbortController = AbortController;
const NativeProxy = Proxy;
const NativeWeakMap = WeakMap;
const NativeWeakRef = WeakRef;
const ITERATOR = Symbol.iterator;
const logError = console.error;

/**
 * Turns a method into a function of its receiver.
 * @type {(method: Function) => (receiver: unknown, ...args: unknown[]) => any}
 */
const uncurry = Function.prototype.bind.bind(Function.prototype.call);

/**
 * @param {object} prototype
 * @param {string} name
 */
const getterOf = (prototype, name) =>
  uncurry(/** @type {Function} */ (getOwnPropertyDescriptor(prototype, name)?.get));

const listen = uncurry(EventTarget.prototype.addEventListener);
const unlisten = uncurry(EventTarget.prototype.removeEventListener);
const dispatch = uncurry(EventTarget.prototype.dispatchEvent);
const conceal = uncurry(Event.prototype.stopImmediatePropagation);
const targetOf = getterOf(Event.prototype, "target");
const isPrevented = getterOf(Event.prototype, "defaultPrevented");
const submitterOf = getterOf(SubmitEvent.prototype, "submitter");
const detailOf = getterOf(CustomEvent.prototype, "detail");
const dataOf = getterOf(MessageEvent.prototype, "data");
const originOf = getterOf(MessageEvent.prototype, "origin");
const sourceOf = getterOf(MessageEvent.prototype, "source");
const initMouseEvent = uncurry(MouseEvent.prototype.initMouseEvent);
const relatedTargetOf = getterOf(MouseEvent.prototype, "relatedTarget");
const abort = uncurry(AbortController.prototype.abort);
const signalOf = getterOf(AbortController.prototype, "signal");
const isAborted = getterOf(AbortSignal.prototype, "aborted");
const reasonOf = getterOf(AbortSignal.prototype, "reason");
const rootOf = uncurry(Node.prototype.getRootNode);
const isConnected = getterOf(Node.prototype, "isConnected");
const selectIn = uncurry(DocumentFragment.prototype.querySelector);
const viewOf = getterOf(Document.prototype, "defaultView");
const isClosed = getterOf(window, "closed");
const startsWith = uncurry(String.prototype.startsWith);
const search = uncurry(RegExp.prototype.exec);
const weakGet = uncurry(WeakMap.prototype.get);
const weakSet = uncurry(WeakMap.prototype.set);
const deref = uncurry(WeakRef.prototype.deref);

/**
 * A lookup table that inherits nothing.
 * @returns {Record<string | number, any>}
 */
const table = () => ({ __proto__: null });

/**
 * @param {unknown} value
 * @returns {value is Record<PropertyKey, any>}
 */
const isObject = (value) =>
  (typeof value === "object" && value !== null) || typeof value === "function";

/** @param {DomError} error */
const exception = ({ name, message }) => new NativeDOMException(message, name);
