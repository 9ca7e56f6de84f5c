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
const NativeAbortController = AbortController;
const ITERATOR = Symbol.iterator;
const logError = console.error;

/**
 * Turns a method into a function of its receiver.
 * @param {Function} method
 * @returns {(receiver: unknown, ...args: unknown[]) => any}
 */
const uncurry = (method) => Function.prototype.call.bind(method);

/**
 * @param {object} prototype
 * @param {string} name
 */
const getterOf = (prototype, name) =>
  uncurry(/** @type {Function} */ (getOwnPropertyDescriptor(prototype, name)?.get));

const listen = uncurry(EventTarget.prototype.addEventListener);
const unlisten = uncurry(EventTarget.prototype.removeEventListener);
const dispatch = uncurry(EventTarget.prototype.dispatchEvent);
const abort = uncurry(AbortController.prototype.abort);
const signalOf = getterOf(AbortController.prototype, "signal");
const isAborted = getterOf(AbortSignal.prototype, "aborted");
const reasonOf = getterOf(AbortSignal.prototype, "reason");
const viewOf = getterOf(Document.prototype, "defaultView");
const weakGet = uncurry(WeakMap.prototype.get);
const weakSet = uncurry(WeakMap.prototype.set);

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
