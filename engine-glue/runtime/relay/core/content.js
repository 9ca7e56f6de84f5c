// What the browser's agent reads from a page.

const MOST_LINKS = 300;

/** The rendered text, then the links, which are the agent's only way onward. */
function visibleText() {
  const root = read(ownDocument, "body") ?? read(ownDocument, "documentElement");
  const text = root?.innerText ?? root?.textContent ?? "";
  const links = new Map();
  for (const link of selectAll(ownDocument, "a[href]")) {
    if (links.size === MOST_LINKS) break;
    const label =
      /^https?:$/.test(link.protocol) && link.checkVisibility() && link.innerText.trim();
    if (label && !links.has(link.href))
      links.set(link.href, label.replace(/\s+/g, " ").slice(0, 100));
  }
  const list = [...links].map(([url, label]) => `${label}: ${url}`).join("\n");
  return list ? `${text}\n\nLinks:\n${list}` : text;
}

/** The document's well-formed JSON-LD blocks, as one JSON array. */
function linkedData() {
  const isJson = (/** @type {string} */ text) => {
    try {
      return JSON.parse(text) !== undefined;
    } catch {
      return false;
    }
  };
  const scripts = selectAll(ownDocument, 'script[type="application/ld+json" i]');
  const blocks = scripts.map((script) => script.textContent.trim());
  return `[${blocks.filter(isJson).join()}]`;
}

/** @param {() => void} action */
function onceParsed(action) {
  if (isParsing()) addEventListener("DOMContentLoaded", action, { once: true, capture: true });
  else action();
}
