// What the relay cannot see for itself: new shadow roots, and selectors on their way to the engine.

/** @type {ShadowRoot[]} */
let newRoots = [];

handlers.collectRoots = () => {
  for (let i = 0; i < newRoots.length; i++) {
    carry(newRoots[i]);
    send("shadowRoot", {});
  }
  newRoots = [];
};

patch(
  Element.prototype,
  "attachShadow",
  (native) =>
    /** @this {Element} */
    function () {
      const root = apply(native, this, arguments);
      newRoots[newRoots.length] = root;
      if (newRoots.length === 1) send("shadowRoots", { hidden: false });
      return root;
    },
);

for (const { prototype } of [Element, ShadowRoot]) {
  patch(
    prototype,
    "setHTMLUnsafe",
    (native) =>
      /** @this {Node} */
      function () {
        send("shadowRoots", { hidden: true });
        return apply(native, this, arguments);
      },
  );
}

const search = uncurry(RegExp.prototype.exec);
const TOOL_PSEUDO_CLASS = /:tool-/i;

let rewritten = "";
handlers.rewritten = ({ css }) => (rewritten = css);

/**
 * Wraps a method whose first argument is CSS, which may hold the two pseudo-classes.
 * @param {Function} native
 */
const understandingPseudoClasses = (native) =>
  /**
   * @this {unknown}
   * @param {unknown} css
   * @param {unknown} second
   */
  function (css, second) {
    if (typeof css !== "string" || search(TOOL_PSEUDO_CLASS, css) === null) {
      return apply(native, this, arguments);
    }
    send("rewrite", { css });
    return apply(native, this, arguments.length > 1 ? [rewritten, second] : [rewritten]);
  };

for (const [owner, ...names] of /** @type {[object, ...string[]][]} */ ([
  [Document.prototype, "querySelector", "querySelectorAll"],
  [DocumentFragment.prototype, "querySelector", "querySelectorAll"],
  [Element.prototype, "querySelector", "querySelectorAll", "matches", "closest"],
  [CSSStyleSheet.prototype, "insertRule", "replace", "replaceSync"],
  [CSSGroupingRule.prototype, "insertRule"],
  [CSS, "supports"],
])) {
  for (const name of names) patch(owner, name, understandingPseudoClasses);
}
