// Another origin's sheet cannot be edited, so its rules for the pseudo-classes go last, in sheets
// of their own.

const IMPORT = /@import\s*(?:url\(\s*([^"'\s)]+)\s*\)|(?:url\(\s*)?(["'])(.*?)\2\s*\)?)([^;]*)/gi;
const BEFORE_MEDIA = /^\s*(layer(\(.*?\))?)?\s*(supports\((\(.*?\)|.)*?\))?/i;

/** @type {Map<CSSStyleSheet, { root: Document | ShadowRoot, sheets: CSSStyleSheet[], isOutdated: boolean }>} */
const standIns = new Map();

/**
 * @param {CSSStyleSheet} sheet
 * @param {Document | ShadowRoot} root
 */
function standInFor(sheet, root) {
  if (standIns.get(sheet)?.isOutdated === false) return;
  withdrawStandIn(sheet);
  const sheets = copiesOf(`${sheet.href}`, [sheet.media.mediaText], new Set());
  standIns.set(sheet, { root, sheets, isOutdated: false });
}

/**
 * The marked rules of the sheet at an address, after those of the sheets that it imports.
 * @param {string} address
 * @param {string[]} media The queries that must all hold.
 * @param {Set<string>} seen
 * @returns {CSSStyleSheet[]}
 */
function copiesOf(address, media, seen) {
  const [url] = address.split("#");
  const source = sheetSources.get(url);
  if (!source || seen.has(url)) return [];
  seen.add(url);
  const imports = source.replace(/\/\*.*?\*\//gs, "").matchAll(IMPORT);
  const copies = [...imports].flatMap(([, bare, , quoted, conditions]) => {
    const imported = `${URL.parse(bare ?? quoted, url)}`;
    return copiesOf(imported, [conditions.replace(BEFORE_MEDIA, ""), ...media], seen);
  });
  const rules = rulesToRestore(source)
    .map(({ rule }) => withMarkers(rule))
    .join("\n");
  if (!rules) return copies;
  const copy = new CSSStyleSheet({ baseURL: url });
  copy.replaceSync(media.reduce((css, query) => `@media ${query} { ${css} }`, rules));
  keepMarked(copy);
  return [...copies, copy];
}

/**
 * The original sheet has kept the rest of each block, in its rightful place in the cascade.
 * @param {CSSStyleSheet | CSSGroupingRule} block
 */
function keepMarked(block) {
  const isMarked = (/** @type {string} */ css) => css.includes("[data-tool-");
  for (let i = block.cssRules.length - 1; i >= 0; i--) {
    const rule = /** @type {CSSStyleRule} */ (block.cssRules[i]);
    if (isMarked(rule.selectorText ?? rule.cssText.split("{", 1)[0])) continue;
    if (rule.style) rule.style.cssText = "";
    if (rule.cssRules && isMarked(rule.cssText)) keepMarked(rule);
    else block.deleteRule(i);
  }
}

/** The page may have replaced its adopted sheets, or removed the sheet that was copied. */
function adoptStandIns() {
  for (const [sheet, { root, sheets }] of standIns) {
    if (!outermost(sheet).ownerNode?.isConnected) withdrawStandIn(sheet);
    else if (sheets.length > 0) {
      const adopted = read(root, "adoptedStyleSheets");
      adopted.push(...sheets.filter((copy) => !adopted.includes(copy)));
    }
  }
}

/** @param {CSSStyleSheet} sheet */
function withdrawStandIn(sheet) {
  const standIn = standIns.get(sheet);
  standIns.delete(sheet);
  for (const copy of standIn?.sheets ?? []) {
    const adopted = read(/** @type {Document} */ (standIn?.root), "adoptedStyleSheets");
    if (adopted.includes(copy)) adopted.splice(adopted.indexOf(copy), 1);
  }
}
