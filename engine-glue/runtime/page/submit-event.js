// `agentInvoked` and `respondWith`. The relay fills a form, then arms it here for its submission.

const targetOf = getterOf(Event.prototype, "target");
const isPrevented = getterOf(Event.prototype, "defaultPrevented");
const submitterOf = getterOf(SubmitEvent.prototype, "submitter");
const rootOf = uncurry(Node.prototype.getRootNode);

/**
 * @typedef {object} Submission
 * @property {number} call
 * @property {HTMLFormElement} form
 * @property {Event} [event]
 * @property {boolean} [concluded]
 * @property {{ value: unknown }} [response]
 */

/** @type {Record<number, Submission>} */
const submissions = table();
let armedForms = 0;
/** Each form's latest submission, while its call lasts. */
const armed = new WeakMap();
/** For each agent-invoked event its submission, or `true` if the page constructed it. */
const agentEvents = new WeakMap();

/** @param {Event} event */
function claim(event) {
  /** @type {Submission | undefined} */
  const submission = weakGet(armed, targetOf(event));
  if (!submission || submission.event || !event.isTrusted) return;
  submission.event = event;
  weakSet(agentEvents, event, submission);
  send("submitting", { call: submission.call });
}

// Listening from the start puts this before every listener of the page.
handlers.reopened = () => listen(window, "submit", claim, true);
listen(window, "submit", claim, true);

handlers.arm = ({ call }) => {
  const form = carried();
  submissions[call] = { call, form, event: undefined, concluded: false, response: undefined };
  armedForms++;
  weakSet(armed, form, submissions[call]);
  listen(rootOf(form), "submit", claim, true); // The event does not leave a shadow tree.
};

handlers.disarm = ({ call }) => {
  const submission = submissions[call];
  if (!submission) return;
  delete submissions[call];
  armedForms--;
  submission.concluded = true;
  if (weakGet(armed, submission.form) === submission) weakSet(armed, submission.form, undefined);
};

handlers.conclude = ({ call }) => {
  const submission = submissions[call];
  if (!submission) return;
  submission.concluded = true;
  const { event, response } = submission;
  if (!isPrevented(event)) return send("sent", { call });
  if (response) return void report(call, () => response.value, "");
  const message = "The page prevented the submission without calling respondWith().";
  send("failure", { call, error: { name: "OperationError", message } });
};

// React learns of a changed checkbox or radio button only from a click. A plain event toggles nothing.
handlers.checked = () => {
  if (!getOwnPropertyDescriptor(carried(), "_valueTracker")) return;
  dispatch(carried(), new NativeEvent("click", { bubbles: true }));
};

handlers.formEvent = ({ event, name }) => fireToolEvent(event, name);

defineMembers(SubmitEvent.prototype, {
  get agentInvoked() {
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

/** @type {ProxyHandler<typeof SubmitEvent>} */
const submitEventTraps = {
  construct(native, args, target) {
    const event = construct(native, args, target);
    if (args[1]?.agentInvoked) weakSet(agentEvents, event, true);
    return event;
  },
};
window.SubmitEvent = new Proxy(SubmitEvent, Object.setPrototypeOf(submitEventTraps, null));
SubmitEvent.prototype.constructor = SubmitEvent;

for (const [name, notice] of /** @type {const} */ ([
  ["submit", "sent"],
  ["requestSubmit", "attempt"],
])) {
  patch(HTMLFormElement.prototype, name, (native) => ({
    wrapper() {
      const submission = weakGet(armed, this);
      if (submission) send(notice, { call: submission.call });
      return apply(native, this, arguments);
    },
  }));
}
