// What the relay cannot see for itself: new shadow roots, and selectors on their way to the engine.

const NativeWeakRef = WeakRef;
const deref = uncurry(WeakRef.prototype.deref);
const isConnected = getterOf(Node.prototype, "isConnected");

/**
 * The roots that the relay does not have. Handing one over costs more than making it, so only those
 * in the document are.
 * @type {WeakRef<ShadowRoot>[]}
 */
let newRoots = [];
let rootsAnnounced = false;

handlers.collectRoots = () => {
  const roots = newRoots;
  newRoots = [];
  rootsAnnounced = false;
  for (let i = 0; i < roots.length; i++) {
    const root = deref(roots[i]);
    if (root && isConnected(root)) {
      carry(root);
      send("shadowRoot", {});
    } else if (root) newRoots[newRoots.length] = roots[i];
  }
};

/** @param {Function} native A method or getter that gives a shadow root. */
const revealingRoot = (native) => ({
  wrapper() {
    const root = apply(native, this, arguments);
    if (root === null) return root;
    newRoots[newRoots.length] = new NativeWeakRef(root);
    if (!rootsAnnounced) send("shadowRoots", {});
    rootsAnnounced = true;
    return root;
  },
});

patch(Element.prototype, "attachShadow", revealingRoot);
patch(ElementInternals.prototype, "shadowRoot", revealingRoot, "get");

/** @param {Function} native A method that parses HTML into its receiver or its result. */
const parsingRoots = (native) => ({
  /** @this {Node} */
  wrapper() {
    const result = apply(native, this, arguments);
    carry(result ?? this);
    send("parsed", {});
    return result;
  },
});

patch(Element.prototype, "setHTMLUnsafe", parsingRoots);
patch(ShadowRoot.prototype, "setHTMLUnsafe", parsingRoots);
patch(Document, "parseHTMLUnsafe", parsingRoots);

const search = uncurry(RegExp.prototype.exec);
const TOOL_PSEUDO_CLASS = /:tool-/i;

/** @param {unknown} css */
const hasPseudoClass = (css) => typeof css === "string" && search(TOOL_PSEUDO_CLASS, css) !== null;

let rewritten = "";
handlers.rewritten = ({ css }) => (rewritten = css);

/** @param {Function} native A method whose first argument is CSS. */
const styling = (native) => ({
  /** @param {any} css */
  wrapper(css) {
    if (hasPseudoClass(css)) {
      send("rewrite", { css });
      arguments[0] = rewritten;
    }
    return apply(native, this, arguments);
  },
});

/**
 * Pages select all the time, so the selector goes unread while no form has a call. The engine then
 * either refuses the pseudo-classes or, as within `:is()`, rightly matches nothing with them.
 * @param {Function} native
 */
const selecting = (native) => ({
  /** @param {unknown} css */
  wrapper(css) {
    if (armedForms === 0) {
      try {
        return apply(native, this, arguments);
      } catch (error) {
        if (!hasPseudoClass(css)) throw error;
      }
    }
    return apply(styling(native).wrapper, this, arguments);
  },
});

for (const [wrap, owner, names] of /** @type {[typeof selecting, object, string][]} */ ([
  [selecting, Document.prototype, "querySelector querySelectorAll"],
  [selecting, DocumentFragment.prototype, "querySelector querySelectorAll"],
  [selecting, Element.prototype, "querySelector querySelectorAll closest"],
  [selecting, Element.prototype, "matches webkitMatchesSelector"],
  [styling, CSSStyleSheet.prototype, "insertRule addRule replace replaceSync"],
  [styling, CSSGroupingRule.prototype, "insertRule"],
  [styling, CSSStyleRule.prototype, "insertRule"],
  [styling, CSS, "supports"],
])) {
  for (const name of names.split(" ")) patch(owner, name, wrap);
}
patch(CSSStyleRule.prototype, "selectorText", styling, "set");
