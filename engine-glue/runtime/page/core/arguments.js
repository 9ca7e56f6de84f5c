// Argument conversion as Web IDL defines it.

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
 * Which registration a `Tool` from this or any same-origin window stands for.
 * @param {unknown} value
 * @returns {{ id: number, document: number }}
 */
function identify(value) {
  try {
    const getter = getOwnPropertyDescriptor(
      getPrototypeOf(/** @type {any} */ (value)) ?? {},
      "source",
    );
    const { id, document } = apply(/** @type {any} */ (getter).get, value, [IDENTIFY]);
    if (typeof id === "number" && typeof document === "number") return { id, document };
  } catch {
    // Whatever failed, it is no Tool.
  }
  throw new NativeTypeError("The first argument is not a Tool from getTools().");
}
