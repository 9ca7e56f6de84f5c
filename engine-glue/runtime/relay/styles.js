// `:tool-form-active` and `:tool-submit-active`. WebKit drops every rule that uses them, so the
// rules are put back from their sheet's source, with attributes standing in for the pseudo-classes.

const MARKERS = { form: "data-tool-form-active", submit: "data-tool-submit-active" };
const MARKER = /\[data-(tool-(?:form|submit)-active)\]/g;
const PSEUDO_CLASS_OR_SKIPPED =
  /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\*.*?\*\/|\\.|:(tool-(?:form|submit)-active)(?![\w-])/gis;

/** @param {string} css */
const withMarkers = (css) =>
  css.replace(PSEUDO_CLASS_OR_SKIPPED, (match, name) =>
    name ? `[data-${name.toLowerCase()}]` : match,
  );

/**
 * The linked and imported sheets that use the pseudo-classes, as the browser saw them load.
 * @type {Map<string, string>}
 */
const sheetSources = new Map();
const restoredSheets = new WeakSet();

/** @param {string} css */
function parseRules(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return [...sheet.cssRules];
}

/** @param {Document | ShadowRoot} root */
function restoreRules(root) {
  for (const sheet of read(root, "styleSheets")) restoreSheet(sheet, root);
}

/**
 * @param {CSSStyleSheet} sheet
 * @param {Document | ShadowRoot} root
 */
function restoreSheet(sheet, root) {
  if (sheetSources.size > 0) {
    for (const { styleSheet } of importsOf(sheet) ?? [])
      if (styleSheet) restoreSheet(styleSheet, root);
  }
  if (restoredSheets.has(sheet)) return;
  const source = sheet.href
    ? sheetSources.get(sheet.href.split("#")[0])
    : sheet.ownerNode?.textContent;
  if (typeof source !== "string") return;
  restoredSheets.add(sheet);
  if (!/:tool-/i.test(source)) return;

  const rules = parseRules(withMarkers(source)).map((rule) => rule.cssText);
  const isMarked = (/** @type {string} */ rule) => rule.search(MARKER) >= 0;
  const imports = importsOf(sheet);
  if (!imports) {
    // Another origin's sheet cannot be edited, so its rules go last.
    const addition = new CSSStyleSheet({ media: sheet.media.mediaText });
    addition.replaceSync(rules.filter(isMarked).join("\n"));
    return void read(root, "adoptedStyleSheets").push(addition);
  }
  rules.forEach((rule, place) => {
    if (!isMarked(rule)) return;
    const index = Math.min(imports.length + place, sheet.cssRules.length);
    const partlySurvived = parseRules(rule.replace(MARKER, ":$1")).length > 0;
    if (partlySurvived && index < sheet.cssRules.length) sheet.deleteRule(index);
    sheet.insertRule(rule, index);
  });
}

/**
 * A sheet's `@import` rules, unless it belongs to another origin.
 * @param {CSSStyleSheet} sheet
 */
function importsOf(sheet) {
  const imports = [];
  try {
    for (const rule of sheet.cssRules) {
      if (rule instanceof CSSImportRule) imports.push(rule);
      else if (!(rule instanceof CSSLayerStatementRule)) break;
    }
  } catch {
    return undefined;
  }
  return imports;
}
