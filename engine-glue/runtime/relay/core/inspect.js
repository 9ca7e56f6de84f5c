// What the inspector shows: where a tool came from, and where it failed.

const LONGEST_STACK = 8000;
const HIGHLIGHT_MS = 1600;

/** A line of a stack trace, unless it is native code or one of the browser's own scripts. */
const PAGE_FRAME = /^[^@\n]*@(?!user-script:)(.+):(\d+):(\d+)$/gm;

/**
 * The page's own lines of a stack trace.
 * @param {unknown} stack
 */
const pageFrames = (stack) =>
  typeof stack === "string" ? stack.slice(0, LONGEST_STACK).matchAll(PAGE_FRAME) : [];

/** @param {unknown} stack */
const pageStack = (stack) =>
  Array.from(pageFrames(stack), ([line]) => line).join("\n") || undefined;

/**
 * @param {unknown} stack
 * @returns {Provenance}
 */
function scriptProvenance(stack) {
  for (const [, url, line, column] of pageFrames(stack)) {
    return { script: { url, line: Number(line), column: Number(column) } };
  }
  return "unknown";
}

/**
 * The path to an element from the nearest id. `>>>` steps into a shadow root.
 * @param {Element} element
 * @returns {string}
 */
function pathTo(element) {
  const id = attribute(element, "id");
  const step = read(element, "localName") + (id ? `#${CSS.escape(id)}` : "");
  const above = read(element, "parentNode");
  if (isElement(above)) return id || step === "body" ? step : `${pathTo(above)} > ${step}`;
  const host = read(/** @type {ShadowRoot} */ (above), "host");
  return host ? `${pathTo(host)} >>> ${step}` : step;
}

/**
 * An animation changes neither the DOM nor any style sheet, so no page's policy stands in its way.
 * @param {HTMLFormElement} form
 */
function highlight(form) {
  const ring = { outline: "3px solid #0a9e90", outlineOffset: "4px" };
  const faded = { ...ring, outline: "3px solid transparent" };
  invoke(form, "scrollIntoView", { block: "center", behavior: "instant" });
  invoke(form, "animate", [ring, { ...ring, offset: 0.75 }, faded], HIGHLIGHT_MS);
}

/** The browser reads the scripts that have an address. */
const mentionsRemovedApi = () =>
  selectAll(ownDocument, "script:not([src])").some(({ textContent }) =>
    REMOVED_API.some((spelling) => textContent.includes(spelling)),
  );
