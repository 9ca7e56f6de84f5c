// The DOM, past named elements: `<input name=elements>` hides a form's own `elements`, and
// `<img name=forms>` can do the same to a document.

const HTML = "http://www.w3.org/1999/xhtml";

/**
 * Reads a property from the prototype chain.
 * @template {object} Target
 * @template {keyof Target} Name
 * @param {Target} target
 * @param {Name} name
 * @returns {Target[Name]}
 */
const read = (target, name) => Reflect.get(Object.getPrototypeOf(target), name, target);

/**
 * Calls a method from the prototype chain.
 * @param {object} target
 * @param {string} name
 * @param {...unknown} args
 * @returns {any}
 */
const invoke = (target, name, ...args) => Object.getPrototypeOf(target)[name].apply(target, args);

/**
 * @param {Element} element
 * @param {string} name
 * @returns {string | null}
 */
const attribute = (element, name) => invoke(element, "getAttribute", name);

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {any[]}
 */
const selectAll = (root, selector) => [...invoke(root, "querySelectorAll", selector)];

/**
 * Unlike `instanceof`, this holds for an element that came from another document.
 * @param {Element} element
 * @param {string} name
 */
const isHtml = (element, name) =>
  read(element, "localName") === name && read(element, "namespaceURI") === HTML;

/**
 * @param {any} node
 * @returns {node is Element}
 */
const isElement = (node) => !!node && read(node, "nodeType") === Node.ELEMENT_NODE;

/** @param {Node} node */
const isHere = (node) => read(node, "isConnected") && read(node, "ownerDocument") === ownDocument;

/**
 * A shadow root's is its host.
 * @param {Node} node
 * @returns {Node | null}
 */
const parentOf = (node) =>
  read(node, "nodeType") === Node.DOCUMENT_FRAGMENT_NODE
    ? (/** @type {ShadowRoot} */ (node).host ?? null)
    : read(node, "parentNode");

const isParsing = () => read(ownDocument, "readyState") === "loading";
