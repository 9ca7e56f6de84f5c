// A form's submission for an agent. The relay fills the form, then arms it here.

/** @type {Record<number, Submission>} */
const submissions = table();
/** Each form's latest submission, while its call lasts. */
const armed = new NativeWeakMap();

/** @param {Event} event */
function claim(event) {
  /** @type {Submission | undefined} */
  const submission = weakGet(armed, targetOf(event));
  if (!submission || submission.event || !event.isTrusted) return;
  submission.event = event;
  weakSet(agentEvents, event, submission);
  send("submitting", { call: submission.call });
}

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

/**
 * @param {"sent" | "attempt"} notice
 * @param {HTMLFormElement} form
 */
function announce(notice, form) {
  const submission = weakGet(armed, form);
  if (submission) send(notice, { call: submission.call });
}
