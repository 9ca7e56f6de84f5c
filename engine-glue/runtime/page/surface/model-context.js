// The `ModelContext` interface and `document.modelContext`.

/** @type {(owner: Document) => ModelContext} */
let createContext;

class ModelContext extends EventTarget {
  /** @type {Document | undefined} */
  #owner;
  /** @type {Record<string, { value: any, listener: (event: Event) => void }>} */
  #attributes = table();

  static {
    createContext = (owner) => {
      constructing = true;
      const context = new ModelContext();
      context.#owner = owner;
      return context;
    };
  }

  constructor() {
    checkConstructing();
    super();
  }

  /**
   * @param {unknown} tool
   * @param {unknown} [options]
   */
  registerTool(tool, options = undefined) {
    const { stack } = new NativeError();
    return new NativePromise((resolve, reject) => {
      this.#core().register(tool, options, stack, resolve, reject);
      this.#core(); // A schema's `toJSON` may have removed the frame.
    });
  }

  /** @param {unknown} [options] */
  getTools(options = undefined) {
    return new NativePromise((resolve, reject) => this.#core().list(options, resolve, reject));
  }

  /**
   * @param {unknown} handle
   * @param {unknown} [input]
   * @param {unknown} [options]
   */
  executeTool(handle, input = undefined, options = undefined) {
    return new NativePromise((resolve, reject) => {
      this.#core().execute(handle, input, options, resolve, reject);
    });
  }

  /** @param {unknown} promise */
  waitForToolsUntil(promise) {
    if (arguments.length === 0) throw new NativeTypeError("A promise is required.");
    this.#core().hold(promise);
  }

  get ontoolchange() {
    return this.#attributes.toolchange?.value ?? null;
  }

  set ontoolchange(value) {
    this.#setHandler("toolchange", value);
  }

  get ontoolactivated() {
    return this.#attributes.toolactivated?.value ?? null;
  }

  set ontoolactivated(value) {
    this.#setHandler("toolactivated", value);
  }

  get ontoolcancel() {
    return this.#attributes.toolcancel?.value ?? null;
  }

  set ontoolcancel(value) {
    this.#setHandler("toolcancel", value);
  }

  #core() {
    const active = this.#owner === ownDocument && viewOf(ownDocument) && wake();
    if (active) return active;
    throw exception({ name: "InvalidStateError", message: "The document is not active." });
  }

  /**
   * A replaced handler keeps its place among the listeners, and a cleared one gives it up.
   * @param {string} type
   * @param {unknown} value
   */
  #setHandler(type, value) {
    const attributes = this.#attributes;
    if (!isObject(value)) {
      if (attributes[type]) unlisten(this, type, attributes[type].listener);
      delete attributes[type];
    } else if (attributes[type]) {
      attributes[type].value = value;
    } else {
      const listener = (/** @type {Event} */ event) => {
        const handler = attributes[type].value;
        if (typeof handler === "function") apply(handler, this, [event]);
      };
      attributes[type] = { value, listener };
      listen(this, type, listener);
    }
  }
}

const contexts = new WeakMap();

/** @param {Document} owner */
function contextOf(owner) {
  if (!weakGet(contexts, owner)) {
    viewOf(owner); // Throws unless it is a document.
    weakSet(contexts, owner, createContext(owner));
  }
  return /** @type {ModelContext} */ (weakGet(contexts, owner));
}

/** @type {Trap} */
function relaxing(native, receiver, args) {
  const result = apply(native, receiver, args);
  if (receiver === ownDocument) wake()?.send("relaxed", {});
  return result;
}

if (isSecure) {
  expose("ModelContext", ModelContext);
  expose("Tool", Tool);
  expose("ToolActivatedEvent", TOOL_EVENTS.toolactivated);
  expose("ToolCancelEvent", TOOL_EVENTS.toolcancel);
  defineMembers(Document.prototype, {
    get modelContext() {
      const context = contextOf(/** @type {any} */ (this));
      wake(); // The page may be about to listen for `toolchange`.
      return context;
    },
  });
  trapAccessor(Document.prototype, "set", "domain", relaxing);
}
