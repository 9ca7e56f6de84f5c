// `SubmitEvent.agentInvoked` and `respondWith`, and the methods that submit a form.

/**
 * @typedef {object} Submission
 * @property {number} call
 * @property {HTMLFormElement} form
 * @property {Event} [event]
 * @property {boolean} [concluded]
 * @property {{ value: unknown }} [response]
 */

/** For each agent-invoked event its submission, or `true` if the page constructed it. */
const agentEvents = new WeakMap();

defineMembers(SubmitEvent.prototype, {
  get agentInvoked() {
    if (arguments[0] === RERUN) return rerun();
    submitterOf(this); // Throws unless it is a SubmitEvent.
    return weakGet(agentEvents, this) !== undefined;
  },

  /** @param {unknown} value */
  respondWith(value) {
    submitterOf(this);
    if (arguments.length === 0) throw new NativeTypeError("A response is required.");
    const submission = weakGet(agentEvents, this);
    let message;
    if (!isObject(submission)) message = "No agent is waiting for this submission.";
    else if (submission.concluded) message = "The event has already been dispatched.";
    else if (!isPrevented(this)) message = "Call preventDefault() before respondWith().";
    else return void (submission.response = { value });
    throw exception({ name: "InvalidStateError", message });
  },
});

/** @type {ProxyHandler<typeof SubmitEvent> & { __proto__: null }} */
const submitEventTraps = {
  __proto__: null,
  construct(native, args, target) {
    const event = construct(native, args, target);
    if (args[1]?.agentInvoked) weakSet(agentEvents, event, true);
    return event;
  },
};
window.SubmitEvent = new Proxy(SubmitEvent, submitEventTraps);
SubmitEvent.prototype.constructor = SubmitEvent;

/**
 * @param {"sent" | "attempt"} notice
 * @returns {Trap}
 */
const announcing = (notice) => (native, form, args) => {
  core?.announce(notice, form);
  return apply(native, form, args);
};

trapMethod(HTMLFormElement.prototype, "submit", announcing("sent"));
trapMethod(HTMLFormElement.prototype, "requestSubmit", announcing("attempt"));
