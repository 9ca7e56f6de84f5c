// The `ModelContext` interface and `document.modelContext`.

const ownDocument = document;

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
      const request = toRegistration(tool, options);
      this.#checkActive();
      register(request, stack, resolve, reject);
      this.#checkActive(); // A schema's `toJSON` may have removed the frame.
    });
  }

  /** @param {unknown} [options] */
  getTools(options = undefined) {
    return new NativePromise((resolve, reject) => {
      const { fromOrigins } = toDictionary(options, "The options argument");
      const origins = toStrings(fromOrigins, "fromOrigins");
      this.#checkActive();
      list(origins, resolve, reject);
    });
  }

  /**
   * @param {unknown} handle
   * @param {unknown} [input]
   * @param {unknown} [options]
   */
  executeTool(handle, input = undefined, options = undefined) {
    return new NativePromise((resolve, reject) => {
      const tool = identify(handle);
      const value = toOptionalObject(input, "The input") ?? table();
      const signal = toSignal(toDictionary(options, "The options argument").signal);
      this.#checkActive();
      execute({ tool, value, signal }, resolve, reject);
    });
  }

  /** @param {unknown} promise */
  waitForToolsUntil(promise) {
    if (arguments.length === 0) throw new NativeTypeError("A promise is required.");
    this.#checkActive();
    if (refusal) throw exception(refusal);
    void holdUntil(promise);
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

  #checkActive() {
    if (this.#owner !== ownDocument || !viewOf(ownDocument)) {
      throw exception({ name: "InvalidStateError", message: "The document is not active." });
    }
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

const ownContext = () => contextOf(ownDocument);

handlers.toolChange = () => dispatch(ownContext(), new NativeEvent("toolchange"));

/** Tells the browser when the page gives up its origin isolation. */
function watchDomain() {
  const reporting = (/** @type {Function} */ native) => ({
    wrapper() {
      apply(native, this, arguments);
      if (/** @type {unknown} */ (this) === ownDocument) send("relaxed", {});
    },
  });
  patch(Document.prototype, "domain", reporting, "set");
}

function noticeReplacement() {
  const { modelContext } = /** @type {any} */ (ownDocument);
  if (modelContext !== ownContext()) send("note", { note: "replacedApi" });
}

if (isSecure) {
  for (const type of [ModelContext, Tool, ...Object.values(TOOL_EVENTS)]) expose(type);
  defineMembers(Document.prototype, {
    get modelContext() {
      return contextOf(/** @type {any} */ (this));
    },
  });
  watchDomain();
  handlers.loaded = noticeReplacement;
}
