// `:tool-form-active` and `:tool-submit-active`. WebKit drops every rule that uses them, so the
// rules are put back from their sheet's source, with attributes standing in for the pseudo-classes.

const MARKERS = { form: "data-tool-form-active", submit: "data-tool-submit-active" };
/** Strings, comments, bare addresses and escapes, in which nothing has its usual meaning. */
const LITERAL =
  /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|\/\*.*?(?:\*\/|$)|url\((?!\s*["'])[^)]*|\\./
    .source;
/** Unless what follows ends a declaration, as in `animation:tool-form-active 1s;`. */
const PSEUDO_CLASS = /:(tool-(?:form|submit)-active)(?![\w-]|[^{;}"'[/]{0,200}[;}])/.source;
const PSEUDO_CLASS_OR_LITERAL = new RegExp(`${LITERAL}|${PSEUDO_CLASS}`, "gis");
const PUNCTUATION_OR_LITERAL = new RegExp(`${LITERAL}|[{};]`, "gis");

/** @param {string} css */
const withMarkers = (css) =>
  css.replace(PSEUDO_CLASS_OR_LITERAL, (match, name) =>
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
  return Array.from(sheet.cssRules, (rule) => rule.cssText);
}

/**
 * The source of each outermost rule that uses a pseudo-class, and of all that lies between it and the
 * last such. The engine's own text of a rule would lose shorthands that hold `var()`.
 * @param {string} css
 */
function rulesToRestore(css) {
  /** @type {{ before: string, rule: string }[]} */
  const found = [];
  if (!/:tool-/i.test(css)) return found;
  let [depth, start, lastEnd] = [0, 0, 0];
  for (const { 0: token, index } of `${css}}`.matchAll(PUNCTUATION_OR_LITERAL)) {
    if (token === "{") depth++;
    if (token === "}") depth = index < css.length ? Math.max(depth - 1, 0) : 0;
    if (depth > 0 || (token !== "}" && token !== ";")) continue;
    const rule = css.slice(start, index + 1).replace(/^\s*<!--/, "");
    if (withMarkers(rule) !== rule) {
      found.push({ before: css.slice(lastEnd, start), rule });
      lastEnd = index + 1;
    }
    start = index + 1;
  }
  return found;
}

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
  const rules = rulesToRestore(source);
  if (rules.length === 0) return;
  insertRules(sheet, rules);
  if (sheet.parentStyleSheet) reapply(outermost(sheet));
}

/**
 * The page may have edited the sheet, so each place is found by the text of the rules around it.
 * @param {CSSStyleSheet} sheet
 * @param {ReturnType<typeof rulesToRestore>} rules
 */
function insertRules(sheet, rules) {
  const texts = Array.from(sheet.cssRules, (rule) => rule.cssText);
  let place = texts.findLastIndex((text) => /^@(import|namespace)/.test(text)) + 1;
  for (const { before, rule } of rules) {
    // These may precede the imports, and so be behind `place` already.
    const others = parseRules(before).filter((text) => !/^@(namespace|layer[^{]*;$)/.test(text));
    const expected = Math.min(place + others.length, texts.length);
    if (others.length > 0)
      place = texts.indexOf(others[others.length - 1], expected - 1) + 1 || expected;
    // The engine keeps what it can of a rule, such as the rest of an `@media` block.
    const remnant = texts.indexOf(parseRules(rule)[0], place);
    if (remnant >= 0) place = remnant;
    try {
      sheet.insertRule(withMarkers(rule), place);
    } catch {
      continue; // It has some other fault too.
    }
    texts.splice(place++, remnant >= 0 ? 1 : 0, "");
    if (remnant >= 0) sheet.deleteRule(place);
  }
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
