// One call of a form tool, from filling to its end.

/** @type {Map<number, FormCall>} */
const formCalls = new Map();

/** @param {HTMLButtonElement | HTMLInputElement} control */
const isSubmitButton = (control) =>
  (control.type === "submit" || control.type === "image") &&
  !control.matches("[commandfor]:not([type])");

/**
 * The first enabled one. A form's `elements` leaves out image buttons.
 * @param {HTMLFormElement} form
 * @returns {HTMLButtonElement | undefined}
 */
const submitButtonOf = (form) =>
  selectAll(invoke(form, "getRootNode"), "button, input[type=submit i], input[type=image i]").find(
    (button) => button.form === form && isSubmitButton(button) && !button.matches(":disabled"),
  );

/**
 * @param {number} call
 * @param {string} name
 * @param {string} message
 */
const failCall = (call, name, message) => finish("failure", { call, error: { name, message } });

/** @param {{ call: number, key: number, input: string }} invocation */
function callForm({ call, key, input }) {
  const tool = formsByKey.get(key);
  const controls = tool ? read(tool.form, "elements").length : 0;
  // Two events for each control, then the submission, its conclusion and `toolactivated`.
  stepThrough(stepsOfCall(call, tool, input), 2 * controls + 3);
}

/**
 * @param {number} call
 * @param {FormTool | undefined} tool
 * @param {string} input
 */
function* stepsOfCall(call, tool, input) {
  if (!tool || !isHere(tool.form)) return failCall(call, "NotFoundError", "The form is gone.");
  const { form, kind, name } = tool;
  try {
    const parameters = kind === "plainForm" ? plainParametersOf(form) : parametersOf(form);
    const button = submitButtonOf(form);
    if (kind === "waitingForm" && !button) {
      failCall(call, "OperationError", "The form has no submit button and no toolautosubmit.");
    } else if (kind === "plainForm") {
      yield* planFill(parameters, JSON.parse(input));
      invoke(form, "scrollIntoView", { block: "nearest" });
      tell("progress", { call, awaitsUser: true });
    } else {
      yield* new FormCall(call, tool, button).run(planFill(parameters, JSON.parse(input)));
    }
  } catch (error) {
    const isBad = error instanceof BadArgument;
    failCall(call, isBad ? "DataError" : "OperationError", isBad ? error.message : String(error));
  }
  yield;
  if (kind !== "plainForm") toPage({ type: "formEvent", event: "toolactivated", name });
}

class FormCall {
  /** @type {"waiting" | "dispatching" | "responding"} */
  #stage = "waiting";
  #listeners = new AbortController();
  /** The form's definition when the call began. A change ends the call. */
  #definition = "";
  /** The handler removed the form, which does not end the call. */
  #outlivesForm = false;
  /** @type {Control[]} */
  #invalid = [];
  /** @type {Event | undefined} */
  #reset;
  /** @type {Element | null | undefined} */
  #submitter;
  /** @type {HTMLButtonElement | undefined} */
  #button;

  /**
   * @param {number} id
   * @param {FormTool} tool
   * @param {HTMLButtonElement} [button]
   */
  constructor(id, { form, kind, name }, button) {
    this.#button = button;
    this.id = id;
    this.form = form;
    this.kind = kind;
    this.name = name;
  }

  /** @param {Generator} fill */
  *run(fill) {
    const { id, form } = this;
    for (const other of formCalls.values()) {
      if (other.form === form && other.#stage === "waiting")
        other.#fail("AbortError", "A newer call took over the form.");
    }
    yield* fill;
    formCalls.set(id, this);
    if (!isHere(form)) return this.#failForChange();
    this.#definition = JSON.stringify(definitionOf(form, true));
    // Filling may have made the page draw the button anew.
    const button = this.#button;
    if (button && (button.form !== form || !isSubmitButton(button)))
      this.#button = submitButtonOf(form);
    this.#mark();
    this.#listen();
    carry(form);
    toPage({ type: "arm", call: id });

    if (this.kind === "waitingForm") {
      tell("progress", { call: id, awaitsUser: true });
      return this.#button?.focus();
    }
    invoke(form, "requestSubmit", this.#button);
    if (this.#stage === "waiting") return this.#failToSubmit();
    yield;
    this.#conclude();
  }

  #listen() {
    const { form } = this;
    const root = invoke(form, "getRootNode");
    const on = (/** @type {string} */ type, /** @type {(event: any) => void} */ listener) =>
      EventTarget.prototype.addEventListener.call(
        root === ownDocument ? window : root,
        type,
        listener,
        {
          capture: true,
          signal: this.#listeners.signal,
        },
      );
    on("invalid", ({ target }) => {
      // A custom element has no `form`.
      const isOwn =
        "form" in target ? target.form === form : [...read(form, "elements")].includes(target);
      if (isOwn) this.#invalid.push(target);
    });
    on("submit", ({ target, submitter }) => target === form && (this.#submitter = submitter));
    on("click", (click) => {
      const { target } = click;
      const button = isElement(target) && invoke(target, "closest", "button, input");
      if (button?.form === form && isSubmitButton(button)) this.attempt(click);
    });
    on("reset", (event) => {
      if (event.target !== form || !event.isTrusted) return;
      this.#reset = event;
      later(() => this.#checkReset());
    });
  }

  /**
   * Someone is about to submit the form, which validation may stop.
   * @param {Event} [click]
   */
  attempt(click) {
    this.#invalid = [];
    later(() => {
      const wasStopped = this.#invalid.length > 0 && !click?.defaultPrevented;
      if (wasStopped && this.#stage === "waiting") this.#failToSubmit();
    });
  }

  submitting() {
    this.#checkReset();
    if (!formCalls.has(this.id)) return;
    this.#stage = "dispatching";
    tell("progress", { call: this.id, awaitsUser: false });
    soon(() => this.#conclude());
  }

  /** The `submit` event and its microtasks are over. */
  #conclude() {
    this.#checkReset();
    if (this.#stage !== "dispatching") return;
    this.#stage = "responding";
    this.#outlivesForm = !isHere(this.form);
    toPage({ type: "conclude", call: this.id });
    // A response that is ready comes before whatever the handler did to the form.
    soon(() => this.checkForm());
  }

  /** A response comes too late once the form has been reset or removed. */
  checkResponse() {
    this.#checkReset();
    if (!this.#outlivesForm && !isHere(this.form)) this.#failForChange();
  }

  sent() {
    const { id, form } = this;
    const setting = (/** @type {string} */ name) =>
      this.#submitter?.getAttribute(`form${name}`) ?? attribute(form, name);
    const target = setting("target") ?? selectAll(ownDocument, "base[target]")[0]?.target ?? "";
    const method = setting("method")?.toLowerCase();
    const action = URL.parse(setting("action") || location.href, read(form, "baseURI"));
    const loadsNothing =
      method === "dialog" ||
      !action ||
      !["http:", "https:", location.protocol].includes(action.protocol) ||
      (method !== "post" && !target && this.#onlyScrollsTo(action));
    this.close();
    if (loadsNothing) return finish("result", { call: id, output: null });
    if (target) reportEmptyFrames(target, top ?? window);
    tell("submitted", { call: id, target, action: action.href });
  }

  /**
   * Whether a GET submission leads to a fragment of this very document.
   * @param {URL} action
   */
  #onlyScrollsTo(action) {
    const [here] = location.href.split("#");
    if (!action.href.includes("#") || !here.startsWith(action.href.split(/[?#]/)[0])) return false;
    const data = new FormData(this.form, /** @type {HTMLElement} */ (this.#submitter));
    action.search = `?${new URLSearchParams(/** @type {any} */ (data))}`;
    return action.href.split("#")[0] === here;
  }

  /** The next check will find the form changed. */
  outdate() {
    if (this.#stage !== "dispatching") this.#definition = "";
  }

  checkForm() {
    if (this.#stage === "dispatching" || this.#outlivesForm || !formCalls.has(this.id)) return;
    const isSame =
      isHere(this.form) && JSON.stringify(definitionOf(this.form, true)) === this.#definition;
    // A page that patches its DOM from a template takes the markers off.
    if (isSame) this.#mark();
    else this.#failForChange();
  }

  cancel() {
    this.close();
    toPage({ type: "formEvent", event: "toolcancel", name: this.name });
  }

  close() {
    formCalls.delete(this.id);
    this.#listeners.abort();
    toPage({ type: "disarm", call: this.id });
    this.#mark();
  }

  /** Makes the pseudo-classes match for as long as the form has a call. */
  #mark() {
    const active = [...formCalls.values()].some(({ form }) => form === this.form);
    invoke(this.form, "toggleAttribute", MARKERS.form, active);
    this.#button?.toggleAttribute(MARKERS.submit, active);
  }

  #checkReset() {
    if (!this.#reset || this.#reset.defaultPrevented || !formCalls.has(this.id)) return;
    this.#fail("AbortError", "The form was reset.");
    this.cancel();
  }

  #failForChange() {
    this.#fail("AbortError", "The form was removed or changed during the call.");
  }

  #failToSubmit() {
    const faults = this.#invalid.map(
      (control) =>
        `${control.getAttribute("name") ?? ""}: ${control.validationMessage ?? "Not valid."}`,
    );
    if (faults.length > 0) this.#fail("DataError", `The form is not valid. ${faults.join("; ")}`);
    else this.#fail("OperationError", "The form cannot be submitted.");
  }

  /**
   * @param {string} name
   * @param {string} message
   */
  #fail(name, message) {
    if (formCalls.has(this.id)) failCall(this.id, name, message);
  }
}
