// Facts about the document's forms that their tools do not show. The browser judges them.

const MOST_FORMS = 200;
const MOST_FIELDS = 50;
const LONGEST_FACT = 100;

const brief = (/** @type {string | null | undefined} */ text) =>
  (text ?? "").trim().slice(0, LONGEST_FACT);

/**
 * @param {HTMLFormElement} form
 * @param {Labels} labels
 */
function factsOf(form, labels) {
  const button = submitButtonOf(form);
  return {
    id: brief(attribute(form, "id")),
    name: brief(attribute(form, "name")),
    label: brief(attribute(form, "aria-label") || button?.textContent?.trim() || button?.value),
    toolName: attribute(form, "toolname")?.slice(0, 2 * LONGEST_FACT) ?? null,
    described: attribute(form, "tooldescription") !== null,
    fields: [...parametersOf(form)].slice(0, MOST_FIELDS).map(([name, parameter]) => ({
      name: brief(name),
      kind: parameter.kind,
      autocomplete: brief(parameter.controls[0].getAttribute("autocomplete")),
      description: brief(descriptionOf(parameter, labels)),
    })),
  };
}

/** As JSON text. */
function formFacts() {
  const facts = allRoots().flatMap((root) => {
    const labels = labelsIn(root);
    const forms = selectAll(root, "form").filter((form) => form instanceof HTMLFormElement);
    return forms.slice(0, MOST_FORMS).map((form) => factsOf(form, labels));
  });
  return JSON.stringify(facts.slice(0, MOST_FORMS));
}
