// Small helpers that the views share.

/**
 * The element that the page is known to have for this selector.
 * @param {string} selector
 * @param {ParentNode} root
 */
export const $ = (selector, root = document) =>
  /** @type {HTMLElement} */ (root.querySelector(selector));

/**
 * A copy of a template, with the given text in the element that each selector finds.
 * @param {string} selector
 * @param {Record<string, string>} texts
 */
export function fromTemplate(selector, texts) {
  const copy = document.importNode(/** @type {HTMLTemplateElement} */ ($(selector)).content, true);
  for (const [part, text] of Object.entries(texts)) $(part, copy).textContent = text;
  return copy;
}

/** @param {number} dollars */
export const money = (dollars) => `$${dollars.toLocaleString("en-US")}`;

/**
 * Scrolls to an element and rings it for a moment.
 * @param {HTMLElement} element
 */
export function highlight(element) {
  element.scrollIntoView({ block: "nearest" });
  element.animate({ boxShadow: ["0 0 0 3px var(--accent)", "0 0 0 3px transparent"] }, 900);
}

/** @param {string} message */
export function toast(message) {
  const element = $("#toast");
  element.textContent = message;
  for (const animation of element.getAnimations()) animation.cancel();
  element.animate({ opacity: [1, 1, 0], offset: [0, 0.92, 1] }, 2500);
}
