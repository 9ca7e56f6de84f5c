// Argument conversion and property shapes as Web IDL defines them.

/**
 * @param {unknown} value
 * @param {string} what
 */
function toDictionary(value, what) {
  if (value === undefined || value === null) return table();
  if (isObject(value)) return value;
  throw new NativeTypeError(`${what} is not an object.`);
}

/**
 * @param {unknown} value
 * @param {string} what
 */
function toRequiredString(value, what) {
  if (value === undefined) throw new NativeTypeError(`${what} is required.`);
  return `${value}`;
}

/**
 * @param {unknown} value
 * @param {string} what
 */
function toOptionalObject(value, what) {
  if (value === undefined || isObject(value)) return value;
  throw new NativeTypeError(`${what} is not an object.`);
}

/**
 * @param {unknown} value
 * @param {string} what
 */
function toStrings(value, what) {
  /** @type {string[]} */
  const strings = [];
  if (value === undefined) return strings;
  if (!isObject(value) || typeof value[ITERATOR] !== "function") {
    throw new NativeTypeError(`${what} is not a sequence.`);
  }
  for (const item of /** @type {Iterable<unknown>} */ (value)) strings[strings.length] = `${item}`;
  return strings;
}

/** @param {unknown} value */
function toSignal(value) {
  try {
    if (value !== undefined) isAborted(value);
  } catch {
    throw new NativeTypeError("signal is not an AbortSignal.");
  }
  return /** @type {AbortSignal | undefined} */ (value);
}

/**
 * @param {unknown} value
 * @param {string} what
 */
function toJson(value, what) {
  const json = stringify(value);
  if (json === undefined) throw new NativeTypeError(`${what} cannot be serialised as JSON.`);
  return json;
}

/**
 * Gives `target` the members of `source`, enumerable as an interface's are.
 * @param {object} target
 * @param {object} source
 */
function defineMembers(target, source) {
  for (const name of ownKeys(source)) {
    if (name === "constructor") continue;
    defineProperty(target, name, { ...getOwnPropertyDescriptor(source, name), enumerable: true });
  }
}

/**
 * Makes a class a global interface.
 * @param {Function} type
 */
function expose(type) {
  defineMembers(type.prototype, type.prototype);
  defineProperty(type.prototype, Symbol.toStringTag, { value: type.name, configurable: true });
  defineProperty(window, type.name, { value: type, writable: true, configurable: true });
}

/**
 * Replaces a native method, or the `get` or `set` of an accessor. The wrapper keeps its name, length
 * and source text, by which old libraries decide whether to trust it.
 * @param {any} owner
 * @param {string} name
 * @param {(native: Function) => { wrapper(this: any, ...args: any[]): unknown }} wrap
 * @param {"value" | "get" | "set"} [part]
 */
function patch(owner, name, wrap, part = "value") {
  const native = getOwnPropertyDescriptor(owner, name)?.[part];
  if (!native) return;
  const { wrapper } = wrap(native);
  defineProperty(wrapper, "name", { value: native.name });
  defineProperty(wrapper, "length", { value: native.length });
  defineProperty(wrapper, "toString", {
    value: () => `${native}`,
    writable: true,
    configurable: true,
  });
  defineProperty(owner, name, { [part]: wrapper });
}
