// Property shapes as Web IDL defines them, and wrappers that keep a native method's shape.

const ENUMERABLE = { __proto__: null, enumerable: true };

/**
 * Gives `target` the members of `source`.
 * @param {object} target
 * @param {object} source
 */
const defineMembers = (target, source) =>
  Object.defineProperties(target, Object.getOwnPropertyDescriptors(source));

/**
 * Makes a class a global interface.
 * @param {string} name
 * @param {Function} type
 */
function expose(name, type) {
  const { prototype } = type;
  const members = ownKeys(prototype);
  // The first is `constructor`.
  for (let i = 1; i < members.length; i++) defineProperty(prototype, members[i], ENUMERABLE);
  defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  defineProperty(window, name, { value: type, writable: true, configurable: true });
}

/** @typedef {(native: Function, receiver: any, args: any[]) => unknown} Trap */

/**
 * Passes the calls of a native method through `trap`. A proxy keeps its name and length.
 * @param {any} owner
 * @param {string} name
 * @param {Trap} trap
 */
function trapMethod(owner, name, trap) {
  if (owner[name]) owner[name] = trapped(owner[name], trap);
}

/**
 * The same for half of an accessor.
 * @param {object} owner
 * @param {"get" | "set"} half
 * @param {string} name
 * @param {Trap} trap
 */
function trapAccessor(owner, half, name, trap) {
  const native = getOwnPropertyDescriptor(owner, name)?.[half];
  if (native) defineProperty(owner, name, { [half]: trapped(native, trap) });
}

/**
 * @param {Function} native
 * @param {Trap} trap
 */
const trapped = (native, trap) =>
  new NativeProxy(native, /** @type {object} */ ({ __proto__: null, apply: trap }));

/** @typedef {(native: Function, name: string) => Record<string, Function>} Replacer */

/**
 * For a method that is called too often for a proxy. `replacer` gives an object that has the new one.
 * @param {any} owner
 * @param {string} name
 * @param {Replacer} replacer
 */
function replaceMethod(owner, name, replacer) {
  const native = owner[name];
  // The engine compiles `call` away, and the page cannot overwrite this one.
  native.call = Function.prototype.call;
  owner[name] = replacer(native, name)[name];
  // By its source text, old libraries decide whether to trust it.
  const value = () => `${native}`;
  defineProperty(owner[name], "toString", { value, writable: true, configurable: true });
}
