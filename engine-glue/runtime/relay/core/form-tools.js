// Keeps the browser's registry in step with the document's forms.

/**
 * A form that the browser refused stays here, and is offered again only once it has changed.
 * @typedef {object} FormTool
 * @property {HTMLFormElement} form
 * @property {FormKind} kind
 * @property {string} name
 * @property {string} signature
 * @property {number} key
 */

/** @typedef {{ kind: FormKind, name: string, title: string, description: string, inputSchema: string }} FormDefinition */

/** @type {Map<HTMLFormElement, FormTool>} */
const toolForms = new Map();
/** @type {Map<number, FormTool>} */
const formsByKey = new Map();
let lastFormKey = 0;

const isFormKey = (/** @type {number} */ key) => key % 2 === 0;

/**
 * @param {HTMLFormElement} form
 * @param {boolean} [settled] See `schemaOf`.
 * @returns {FormDefinition | undefined}
 */
function definitionOf(form, settled) {
  const name = attribute(form, "toolname");
  const description = attribute(form, "tooldescription");
  if (name === null || description === null) return undefined;
  return {
    kind: attribute(form, "toolautosubmit") === null ? "waitingForm" : "autoSubmitForm",
    name,
    title: attribute(form, "tooltitle") ?? "",
    description,
    inputSchema: schemaOf(form, parametersOf(form), { settled }),
  };
}

/**
 * Whether any node comes after this one, which shows that the parser has left it.
 * @param {Node | null} node
 * @returns {boolean}
 */
const isFollowed = (node) => !!node && (!!read(node, "nextSibling") || isFollowed(parentOf(node)));

/** @param {ParentNode[]} roots */
function refreshForms(roots) {
  const wanted = new Map();
  for (const form of roots.flatMap((root) => selectAll(root, "form[toolname]"))) {
    const isUnfinished = isParsing() && !wasReopened && !isFollowed(form);
    if (!isHtml(form, "form") || isUnfinished) continue;
    const definition = definitionOf(form);
    if (definition) wanted.set(form, definition);
    else noteOnce("undescribedForm");
  }
  reconcile(toolForms, wanted);
  for (const call of formCalls.values()) call.checkForm();
}

/**
 * Registers and unregisters until `registered` matches `wanted`.
 * @param {Map<HTMLFormElement, FormTool>} registered
 * @param {Map<HTMLFormElement, FormDefinition>} wanted
 */
function reconcile(registered, wanted) {
  for (const [form, tool] of registered) {
    if (tool.signature !== JSON.stringify(wanted.get(form))) drop(registered, tool);
  }
  for (const [form, definition] of wanted) {
    if (registered.has(form)) continue;
    const key = (lastFormKey += 2);
    const { kind, name } = definition;
    const tool = { form, kind, name, key, signature: JSON.stringify(definition) };
    registered.set(form, tool);
    formsByKey.set(key, tool);
    tell("register", {
      key,
      ...definition,
      outputSchema: null,
      annotations: null,
      exposedTo: [],
      provenance: { form: { path: pathTo(form) } },
      doomed: false,
    });
  }
}

/**
 * @param {Map<HTMLFormElement, FormTool>} registered
 * @param {FormTool} tool
 */
function drop(registered, { form, key }) {
  registered.delete(form);
  formsByKey.delete(key);
  tell("unregister", { key });
}

function dropRemovedForms() {
  for (const tool of toolForms.values()) if (!isHere(tool.form)) drop(toolForms, tool);
}

/**
 * A form that left the document or lost its name is a new tool, even if it is back by now.
 * @param {MutationRecord[]} records
 */
function outdateRenewedForms(records) {
  const removed = new Set(records.flatMap((record) => [...record.removedNodes]));
  const named = records.filter((it) => it.attributeName === "toolname" && it.oldValue === null);
  const renamed = new Set(named.map((record) => record.target));
  /** @type {(node: Node | null) => boolean} */
  const hasLeft = (node) => !!node && (removed.has(node) || hasLeft(parentOf(node)));
  const isRenewed = (/** @type {HTMLFormElement} */ form) => renamed.has(form) || hasLeft(form);
  for (const tool of toolForms.values()) if (isRenewed(tool.form)) tool.signature = "";
  for (const call of formCalls.values()) if (isRenewed(call.form)) call.outdate();
}
