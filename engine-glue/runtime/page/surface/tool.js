// The `Tool` interface and the two event classes.

/** Set only while this world constructs an interface that pages cannot. */
let constructing = false;

function checkConstructing() {
  if (!constructing) throw new NativeTypeError("Illegal constructor");
  constructing = false;
}

/** Passed to another realm's `source` getter, which then tells which tool it is. */
const IDENTIFY = Symbol.for("wrybill.identify");

/** @type {(listed: ListedTool) => Tool} */
let createTool;

/**
 * The windows of the documents whose tools were listed here; `null` once a document is gone.
 * @type {Record<number, Window | null>}
 */
const windows = table();

class Tool {
  #listed = /** @type {ListedTool} */ (/** @type {unknown} */ (null));
  /** @type {unknown} */
  #inputSchema;
  /** @type {unknown} */
  #outputSchema;
  /** @type {Hints | null | undefined} */
  #annotations;

  static {
    createTool = (listed) => {
      constructing = true;
      const tool = new Tool();
      tool.#listed = listed;
      return tool;
    };
  }

  constructor() {
    checkConstructing();
  }

  #window() {
    const known = windows[this.#listed.document];
    const view = known === undefined ? window : known;
    return view && !isClosed(view) ? view : null;
  }

  get name() {
    return this.#listed.name;
  }

  get title() {
    return this.#listed.title;
  }

  get description() {
    return this.#listed.description;
  }

  get inputSchema() {
    return (this.#inputSchema ??= parse(this.#listed.inputSchema ?? "null"));
  }

  get outputSchema() {
    return (this.#outputSchema ??= parse(this.#listed.outputSchema ?? "null"));
  }

  get source() {
    const { id, document } = this.#listed;
    return arguments[0] === IDENTIFY ? { id, document } : this.#window();
  }

  get window() {
    return this.#window();
  }

  get origin() {
    return this.#listed.origin;
  }

  get annotations() {
    return (this.#annotations ??= this.#listed.annotations && { ...this.#listed.annotations });
  }
}

/** @param {string} name */
function toolEventClass(name) {
  const type = class extends NativeEvent {
    #toolName;

    /**
     * @param {string} type
     * @param {EventInit & { toolName?: string }} [init]
     */
    constructor(type, init = undefined) {
      if (arguments.length === 0) throw new NativeTypeError("The event's type is required.");
      super(type, init);
      const toolName = init?.toolName;
      this.#toolName = toolName === undefined ? "" : `${toolName}`;
    }

    get toolName() {
      return this.#toolName;
    }
  };
  defineProperty(type, "name", { value: name });
  return type;
}

const TOOL_EVENTS = {
  toolactivated: toolEventClass("ToolActivatedEvent"),
  toolcancel: toolEventClass("ToolCancelEvent"),
};
