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
 * The linked and imported sheets that use the pseudo-classes or import others, as the browser saw
 * them load. `null` marks one that the browser could not read.
 * @type {Map<string, string | null>}
 */
const sheetSources = new Map();
const restoredSheets = new WeakSet();

/** @param {string} css */
function parseRules(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return [...sheet.cssRules];
}

/** @param {string} rule */
const isMarked = (rule) => rule.search(MARKER) >= 0;

/** @param {string} source */
const rulesWithMarkers = (source) =>
  /:tool-/i.test(source) ? parseRules(withMarkers(source)).map((rule) => rule.cssText) : [];

/**
 * @param {string} url
 * @param {string | null} css
 */
function sheetLoaded(url, css) {
  sheetSources.set(url, css);
  for (const standIn of standIns.values()) standIn.isOutdated = true;
  if (css && /:tool-/i.test(css)) sighted("pseudoClasses");
  else changed();
}

/** @param {(Document | ShadowRoot)[]} roots */
function restoreRules(roots) {
  for (const root of roots) {
    if (sheetSources.size > 0) invoke(root, "addEventListener", "load", elementLoaded, true);
    const sheets = read(root, "styleSheets");
    for (let i = 0; i < sheets.length; i++) restoreSheet(sheets[i], root);
  }
  adoptStandIns();
}

/**
 * @param {CSSStyleSheet} sheet
 * @returns {CSSStyleSheet}
 */
const outermost = (sheet) => (sheet.parentStyleSheet ? outermost(sheet.parentStyleSheet) : sheet);

/**
 * @param {CSSStyleSheet} sheet
 * @param {Document | ShadowRoot} root
 */
function restoreSheet(sheet, root) {
  const url = sheet.href?.split("#")[0];
  const imports = sheetSources.size > 0 ? importsOf(sheet) : [];
  if (url && sheetSources.get(url) === null && toolForms.size > 0) void refetch(url);
  if (!imports) return standInFor(sheet, root);
  for (const { styleSheet } of imports) if (styleSheet) restoreSheet(styleSheet, root);
  if (restoredSheets.has(sheet)) return;
  const source = url ? sheetSources.get(url) : sheet.ownerNode?.textContent;
  if (!source) return;
  restoredSheets.add(sheet);
  const rules = rulesWithMarkers(source);
  if (!rules.some(isMarked)) return;

  const first = importsOf(sheet)?.length ?? 0;
  rules.forEach((rule, place) => {
    if (!isMarked(rule)) return;
    const index = Math.min(first + place, sheet.cssRules.length);
    const partlySurvived = parseRules(rule.replace(MARKER, ":$1")).length > 0;
    if (partlySurvived && index < sheet.cssRules.length) sheet.deleteRule(index);
    sheet.insertRule(rule, index);
  });
  if (sheet.parentStyleSheet) reapply(outermost(sheet));
}

/**
 * The last resort, which works if the page itself may read the sheet. It can cost a second request.
 * @param {string} url
 */
async function refetch(url) {
  sheetSources.set(url, "");
  const response = await fetch(url, { cache: "force-cache" }).catch(() => {});
  if (response?.ok) sheetLoaded(url, await response.text());
}

/**
 * WebKit overlooks an edit to an imported sheet until its importer is applied anew.
 * @param {CSSStyleSheet} sheet
 */
function reapply(sheet) {
  if (sheet.disabled) return;
  sheet.disabled = true;
  getComputedStyle(/** @type {Element} */ (sheet.ownerNode)).getPropertyValue("order");
  sheet.disabled = false;
}

/**
 * A sheet's `@import` rules, unless it belongs to another origin.
 * @param {CSSStyleSheet} sheet
 */
function importsOf(sheet) {
  const imports = [];
  try {
    for (const rule of sheet.cssRules) {
      if ("styleSheet" in rule) imports.push(/** @type {CSSImportRule} */ (rule));
      else if (!("nameList" in rule)) break; // Only `@layer` statements may come between.
    }
  } catch {
    return undefined;
  }
  return imports;
}
