// What the relay cannot see for itself: new shadow roots, and selectors on their way to the engine.

replaceMethod(Element.prototype, "attachShadow", (native) => ({
  /** @param {unknown} init */
  attachShadow(init) {
    const root = native.call(this, init);
    wake()?.keepRoot(root);
    return root;
  },
}));

trapAccessor(ElementInternals.prototype, "get", "shadowRoot", (native, internals) => {
  const root = apply(native, internals, []);
  if (root) wake()?.keepRoot(root);
  return root;
});

/** @type {Trap} For a method that parses HTML into its receiver or its result. */
function parsingRoots(native, receiver, args) {
  const result = apply(native, receiver, args);
  wake()?.carry(result ?? receiver);
  core?.send("parsed", {});
  return result;
}

trapMethod(Element.prototype, "setHTMLUnsafe", parsingRoots);
trapMethod(ShadowRoot.prototype, "setHTMLUnsafe", parsingRoots);
trapMethod(Document, "parseHTMLUnsafe", parsingRoots);

/** @param {unknown} css */
const hasPseudoClass = (css) => typeof css === "string" && search(/:tool-/i, css) !== null;

/** @type {Trap} For a method whose first argument is CSS. */
function styling(native, receiver, args) {
  if (hasPseudoClass(args[0])) args[0] = wake()?.rewrite(args[0]) ?? args[0];
  return apply(native, receiver, args);
}

trapMethod(CSSStyleSheet.prototype, "insertRule", styling);
trapMethod(CSSStyleSheet.prototype, "addRule", styling);
trapMethod(CSSStyleSheet.prototype, "replace", styling);
trapMethod(CSSStyleSheet.prototype, "replaceSync", styling);
trapMethod(CSSGroupingRule.prototype, "insertRule", styling);
trapMethod(CSSStyleRule.prototype, "insertRule", styling);
trapMethod(CSS, "supports", styling);
trapAccessor(CSSStyleRule.prototype, "set", "selectorText", styling);

let armedForms = 0;

/**
 * Pages select all the time, so the selector goes unread while no form has a call. The engine then
 * either refuses the pseudo-classes or, as within `:is()`, rightly matches nothing with them.
 * @type {Replacer}
 */
const selecting = (native, name) => ({
  /** @param {unknown} css */
  [name](css) {
    if (arguments.length === 0) return native.call(this);
    if (armedForms === 0) {
      try {
        return native.call(this, css);
      } catch (error) {
        if (!hasPseudoClass(css)) throw error;
      }
    }
    return styling(native, this, [css]);
  },
});

for (const { prototype } of [Document, DocumentFragment, Element]) {
  replaceMethod(prototype, "querySelector", selecting);
  replaceMethod(prototype, "querySelectorAll", selecting);
}
replaceMethod(Element.prototype, "closest", selecting);
replaceMethod(Element.prototype, "matches", selecting);
replaceMethod(Element.prototype, "webkitMatchesSelector", selecting);
