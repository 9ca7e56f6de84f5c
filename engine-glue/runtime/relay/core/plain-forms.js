// Ordinary forms as fill-only tools, made when the browser's agent asks for them.

/** @type {Map<HTMLFormElement, FormTool>} */
const plainForms = new Map();

const SECRET_FIELD =
  /passw|passcode|\bpwd?\b|\bpin\b|one.time.code|\botp\b|\bcc\b|\bcc.?(num|exp|name)|card|\bcv[vc]|\bcsc\b|security.code|\biban\b/i;

/** @param {Control} control */
function isSecret(control) {
  const hints = ["type", "autocomplete", "name", "id", "placeholder", "aria-label"].map((name) =>
    control.getAttribute(name),
  );
  const labels = [...(control.labels ?? [])].map(textOutsideControls);
  const words = [...hints, ...labels].join(" ").replace(/_|(?<=[a-z])(?=[A-Z])/g, " ");
  return SECRET_FIELD.test(words);
}

/**
 * The fields of an ordinary form that the agent may fill: those the user can see, but no secrets.
 * @param {HTMLFormElement} form
 */
function plainParametersOf(form) {
  const isOffered = (/** @type {Control} */ control) =>
    control.checkVisibility() && !isSecret(control);
  return new Map([...parametersOf(form)].filter(([, { controls }]) => controls.every(isOffered)));
}

function refreshPlainForms() {
  const wanted = new Map();
  for (const form of allRoots().flatMap((root) => selectAll(root, "form:not([toolname])"))) {
    const parameters = isHtml(form, "form") ? plainParametersOf(form) : new Map();
    if (parameters.size === 0) continue;
    const button = submitButtonOf(form);
    const label = attribute(form, "aria-label") || button?.textContent?.trim() || button?.value;
    const title = label?.slice(0, 80) ?? "";
    wanted.set(form, {
      kind: "plainForm",
      name: `fill_form_${wanted.size + 1}`,
      title,
      description: `Fills in the page's ${title && `"${title}" `}form. The user submits it.`,
      inputSchema: schemaOf(form, parameters, { optional: true }),
    });
  }
  reconcile(plainForms, wanted);
}
