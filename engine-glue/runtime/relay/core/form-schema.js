// A form's controls as a JSON Schema, key for key as Chromium makes it.

/** @typedef {Omit<HTMLInputElement, "type"> & Pick<HTMLSelectElement, "options"> & { type: string }} Control */
/** @typedef {Record<string, unknown>} Schema */

/**
 * The controls under one name. `kind` is the first one's type, or `checkboxes` for several.
 * @typedef {{ kind: string, controls: Control[] }} Parameter
 */

const VALUELESS = new Set(["submit", "reset", "button", "image", "file"]);
const IGNORES_READONLY = new Set(["checkbox", "radio", "range", "color", "hidden"]);
const MONTH = "[0-9]{4}-(0[1-9]|1[0-2])";
const DATE_HINT = "Dates MUST be provided in 'YYYY-MM-DD' format.";

/** Chromium keeps no-break spaces. */
const SPACE = "[\\t-\\r \\u1680\\u2000-\\u200a\\u2028\\u205f\\u3000]";
const UNTRIMMED = new RegExp(`^${SPACE}+|(?<!${SPACE})${SPACE}+$`, "g");
const trim = (/** @type {string} */ text) => text.replace(UNTRIMMED, "");

/** @param {Control} control */
function takesValue(control) {
  const { localName, type } = control;
  if (localName === "select") return true;
  if ((localName !== "input" && localName !== "textarea") || VALUELESS.has(type)) return false;
  return type !== "hidden" || !!control.getAttribute("toolparamdescription");
}

/** @param {Control} control */
const isLocked = (control) =>
  control.matches(":disabled") || (control.readOnly && !IGNORES_READONLY.has(control.type));

/**
 * @param {HTMLFormElement} form
 * @returns {Map<string, Parameter>}
 */
function parametersOf(form) {
  const controls = /** @type {Control[]} */ ([...read(form, "elements")]);
  const usable = controls.filter((control) => control.localName !== "object" && !isLocked(control));
  const parameters = new Map();
  for (const [name, group] of Map.groupBy(usable, (control) =>
    trim(control.getAttribute("name") ?? ""),
  )) {
    // A hidden input beside a checkbox only supplies the unchecked value.
    const paired = group.some(({ type }) => type === "checkbox");
    const members = paired ? group.filter(({ type }) => type !== "hidden") : group;
    const { type } = members[0];
    const isChoice = type === "radio" || type === "checkbox";
    const unambiguous =
      members.length === 1 || (isChoice && members.every((other) => other.type === type));
    if (!name || !unambiguous || !takesValue(members[0])) continue;
    const kind = type === "checkbox" && members.length > 1 ? "checkboxes" : type;
    parameters.set(name, { kind, controls: members });
  }
  return parameters;
}

/**
 * The schema as JSON text. An object would move names such as `2` to the front.
 * @param {HTMLFormElement} form
 * @param {Map<string, Parameter>} parameters
 * @param {{ optional?: boolean, settled?: boolean }} [options] `optional` requires nothing.
 *   `settled` leaves out labels and options, which may change while a call waits.
 */
function schemaOf(form, parameters, { optional = false, settled = false } = {}) {
  const labels = settled ? new Map() : labelsIn(invoke(form, "getRootNode"));
  const properties = [];
  const required = [];
  for (const [name, parameter] of parameters) {
    const schema = constraintsOf(parameter, labels, settled);
    const description = descriptionOf(parameter, labels);
    if (description) schema.description = description;
    properties.push(`${JSON.stringify(name)}:${JSON.stringify(schema)}`);
    if (!optional && parameter.controls.some((control) => control.required)) required.push(name);
  }
  return `{"type":"object","properties":{${properties.join()}},"required":${JSON.stringify(required)}}`;
}

/** @typedef {Map<Element | null, HTMLLabelElement[]>} Labels */

/**
 * Every label by its control. Asking each control would search the tree once for each.
 * @param {ParentNode} root
 * @returns {Labels}
 */
const labelsIn = (root) => Map.groupBy(selectAll(root, "label"), (label) => label.control);

/**
 * @param {Node} node
 * @returns {string}
 */
function textOutsideControls(node) {
  if (read(node, "nodeType") === Node.TEXT_NODE) return /** @type {Text} */ (node).data;
  const nested = "button, input, meter, output, progress, select, textarea";
  if (!isElement(node) || invoke(node, "matches", nested)) return "";
  return [...read(node, "childNodes")].map(textOutsideControls).join("");
}

/**
 * @param {Control} control
 * @param {Labels} labels
 */
const labelText = (control, labels) =>
  (labels.get(/** @type {any} */ (control)) ?? [])
    .map((label) => trim(textOutsideControls(label)))
    .join("; ");

/**
 * @param {Parameter} parameter
 * @param {Labels} labels
 */
function descriptionOf({ kind, controls }, labels) {
  const [first] = controls;
  if (controls.length > 1) {
    let fieldset = first.closest("fieldset");
    while (
      fieldset &&
      !controls.every((control) => fieldset?.contains(/** @type {any} */ (control)))
    ) {
      fieldset = fieldset.parentElement && invoke(fieldset.parentElement, "closest", "fieldset");
    }
    return fieldset?.contains(first.form) ? null : fieldset?.getAttribute("toolparamdescription");
  }
  const own =
    first.getAttribute("toolparamdescription") ||
    labelText(first, labels) ||
    first.getAttribute("aria-description");
  if (kind !== "date") return own;
  return own ? `${own} (${DATE_HINT})` : DATE_HINT;
}

/**
 * @param {Parameter} parameter
 * @param {Labels} labels
 * @param {boolean} settled
 * @returns {Schema}
 */
function constraintsOf({ kind, controls }, labels, settled) {
  const [control] = controls;
  const formatted = (/** @type {string} */ pattern) => ({ type: "string", format: `^${pattern}$` });
  const several = (/** @type {Schema} */ items) => ({ type: "array", items, uniqueItems: true });
  const boxes = () =>
    choice(controls.map((box) => [box.value, labelText(box, labels) || undefined]));
  const options = () =>
    choice(settled ? [] : [...control.options].map((option) => [option.value, option.textContent]));
  switch (kind) {
    case "checkbox":
      return { type: "boolean" };
    case "checkboxes":
      return several(boxes());
    case "radio":
      return boxes();
    case "select-one":
      return options();
    case "select-multiple":
      return several(options());
    case "number":
      return { ...numeric(control, false), pattern: patternOf(control) };
    case "range":
      return numeric(control, true);
    case "date":
      return { type: "string", format: "date" };
    case "time":
      return formatted(timePattern(control));
    case "datetime-local":
      return formatted(`${MONTH}-[0-9]{2}T${timePattern(control)}`);
    case "month":
      return formatted(MONTH);
    case "week":
      return formatted("[0-9]{4}-W(0[1-9]|[1-4][0-9]|5[0-3])");
    case "color":
      return formatted("#[0-9a-zA-Z]{6}");
    case "textarea":
    case "hidden":
      return { type: "string" };
    default:
      return { type: "string", pattern: patternOf(control) };
  }
}

/** @param {[value: string, title: string | null | undefined][]} choices */
const choice = (choices) => ({
  type: "string",
  anyOf: choices.map(([value, title]) => ({ type: "string", const: value, title })),
  enum: choices.map(([value]) => value),
});

/** @param {Control} control */
function patternOf(control) {
  const pattern = control.getAttribute("pattern");
  // WebKit lets a class end in a bare hyphen, which the standard forbids.
  if (pattern === null || /\[[^\]]*-\]/.test(pattern.replace(/\\./gs, "_"))) return undefined;
  try {
    new RegExp(pattern, "v");
    return pattern;
  } catch {
    return undefined;
  }
}

/**
 * An attribute as an HTML floating-point number.
 * @param {Control} control
 * @param {string} name
 */
function numberIn(control, name) {
  const text = control.getAttribute(name) ?? "";
  const valid = /^-?(\d+|\d*\.\d+)(e[-+]?\d+)?$/i.test(text) && Number.isFinite(Number(text));
  return valid ? Number(text) : undefined;
}

/**
 * @param {Control} control
 * @param {number} fallback
 */
function stepIn(control, fallback) {
  const step = numberIn(control, "step") ?? 0;
  return step > 0 ? step : fallback;
}

/**
 * @param {Control} control
 * @param {boolean} isRange
 */
function numeric(control, isRange) {
  let minimum = numberIn(control, "min");
  let maximum = numberIn(control, "max");
  const step = stepIn(control, 1);
  const steps = (minimum ?? numberIn(control, "value") ?? 0) / step;
  const aligned = Math.abs(steps - Math.round(steps)) <= Math.abs(steps) * 2 ** -50;
  const anyStep = !isRange && control.getAttribute("step")?.toLowerCase() === "any";
  if (isRange) maximum = Math.max(maximum ?? 100, (minimum ??= 0));
  return { type: "number", minimum, maximum, multipleOf: aligned && !anyStep ? step : undefined };
}

/** @param {Control} control */
function timePattern(control) {
  const step = stepIn(control, 60);
  const seconds = step < 1 ? "(:[0-5][0-9](\\.[0-9]{1,3})?)?" : step < 60 ? "(:[0-5][0-9])?" : "";
  return `([01][0-9]|2[0-3]):[0-5][0-9]${seconds}`;
}
