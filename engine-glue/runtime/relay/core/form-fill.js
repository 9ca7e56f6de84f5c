// Writes arguments into a form. This world's setters are the engine's own, so a framework that
// tracks the page's setters sees the change as the user's.

class BadArgument extends Error {}

/**
 * Checks every argument, and gives the steps that write them all. A framework may need its
 * microtasks after each event.
 * @param {Map<string, Parameter>} parameters
 * @param {unknown} input
 */
function planFill(parameters, input) {
  if (Array.isArray(input)) throw new BadArgument("A form's input must be an object.");
  const writes = Object.entries(/** @type {object} */ (input)).map(([name, value]) => {
    const parameter = parameters.get(name);
    if (!parameter) throw new BadArgument(`The form has no field "${name}" that can be filled.`);
    const write = planWrite(parameter, value);
    if (!write) throw new BadArgument(`The field "${name}" does not accept this value.`);
    return write;
  });
  return inTurn(writes);
}

/** @param {Generator[]} writes */
function* inTurn(writes) {
  for (const write of writes) yield* write;
}

/**
 * @param {Parameter} parameter
 * @param {unknown} value
 * @returns {Generator | false}
 */
function planWrite({ kind, controls }, value) {
  const [control] = controls;
  const text = toText(value);
  switch (kind) {
    case "checkbox": {
      const checked = toChecked(value);
      return checked !== undefined && check(control, checked);
    }
    case "radio": {
      const chosen = controls.find((radio) => radio.value === text);
      return !!chosen && check(chosen, true);
    }
    case "checkboxes": {
      const chosen = toSelection(value, controls);
      return !!chosen && inTurn(controls.map((box) => check(box, chosen.has(box.value))));
    }
    case "select-one":
    case "select-multiple": {
      const chosen = toSelection(kind === "select-one" ? [value] : value, [...control.options]);
      return !!chosen && select(control, chosen);
    }
    default:
      return text !== undefined && accepts(control, text) && enter(control, text);
  }
}

/** @param {unknown} value */
const toText = (value) => (typeof value === "object" ? undefined : String(value));

/** @param {unknown} value */
function toChecked(value) {
  if (typeof value === "boolean" || Number.isInteger(value)) return !!value;
  const word = typeof value === "string" ? value.toLowerCase() : "";
  return word === "true" || word === "1"
    ? true
    : word === "false" || word === "0"
      ? false
      : undefined;
}

/**
 * @param {unknown} values
 * @param {{ value: string }[]} choices
 */
function toSelection(values, choices) {
  if (!Array.isArray(values)) return undefined;
  const chosen = new Set(values.map(toText));
  /** @type {Set<string | undefined>} */
  const offered = new Set(choices.map(({ value }) => value));
  return chosen.size === values.length && [...chosen].every((value) => offered.has(value))
    ? chosen
    : undefined;
}

/**
 * Whether the text survives the sanitising of the control's type.
 * @param {Control} control
 * @param {string} text
 */
function accepts({ localName, type }, text) {
  if (text === "") return type !== "number" && type !== "range";
  if (localName === "textarea") return true;
  if (type === "text") return /[^\r\n]/.test(text); // The usual case needs no probe.
  /** @type {HTMLInputElement} */
  const probe = invoke(ownDocument, "createElementNS", HTML, "input");
  probe.type = type;
  probe.value = text;
  return probe.value !== "";
}

/**
 * Any CSS colour as `#rrggbb`. WebKit's colour input takes only that form.
 * @param {string} colour
 */
function toHex(colour) {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
  );
  context.fillStyle = colour;
  if (context.fillStyle.startsWith("#")) return context.fillStyle;
  context.fillStyle = `rgb(from ${colour} r g b / 1)`;
  context.fillRect(0, 0, 1, 1);
  const channels = [...context.getImageData(0, 0, 1, 1).data].slice(0, 3);
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * @param {Control} control
 * @param {string} text
 */
function* enter(control, text) {
  const before = control.value;
  control.value = control.type === "color" ? toHex(text) : text;
  // WebKit judges a cleared date by the text that it showed until now, unless it is cleared again.
  if (text === "") control.value = "";
  if (control.value !== before && control.type !== "hidden") yield* announce(control, true);
}

/**
 * @param {Control} box
 * @param {boolean} checked
 */
function* check(box, checked) {
  const differs = box.checked !== checked;
  box.checked = checked;
  if (differs) {
    carry(/** @type {any} */ (box));
    toPage({ type: "checked" });
  }
  yield* announce(box, differs);
}

/**
 * @param {Control} control
 * @param {Set<unknown>} chosen
 */
function* select(control, chosen) {
  const options = [...control.options];
  const before = options.map((option) => option.selected);
  if (control.multiple) for (const option of options) option.selected = chosen.has(option.value);
  else control.value = String([...chosen][0]);
  if (options.some((option, index) => option.selected !== before[index]))
    yield* announce(control, true);
}

/**
 * @param {Control} control
 * @param {boolean} differs
 */
function* announce(control, differs) {
  if (differs) yield control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  yield control.dispatchEvent(new Event("change", { bubbles: true }));
}
