// Notices changes to forms and style sheets without slowing the page. After a change it stops
// observing, and looks at everything again once the pause has outlasted the last look many times.

const PAUSE_PER_MS_SPENT = 100;
const MS_PER_NODE = 0.002;
const SHORTEST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 1000;
/** So much pause may be owed, which lets a page that changes now and then go without any. */
const CREDIT_MS = 1000;

/** All that a form's schema depends on. */
const FORM_ATTRIBUTES =
  "toolname tooldescription tooltitle toolautosubmit toolparamdescription aria-description " +
  "name type value min max step pattern multiple required disabled readonly form for id";

/** @type {WeakRef<ShadowRoot>[]} */
let shadowRoots = [];
const knownRoots = new WeakSet();
let rootsToCollect = false;
/** Shadow roots made by the parser pass no hook. Open ones can be found by walking. */
let rootsToFind = true;
/** The walk is dear, so it waits for a reason: the browser has seen such a root in some source. */
let rootsSuspected = false;

/** @type {MutationObserver | undefined} */
let observer;
/** The document may have changed since the last look. */
let stale = true;
let paidOffAt = 0;
/** @type {number | undefined} */
let pauseTimer;
let slowToParse = false;
/** @type {number | undefined} */
let parserTimer;

/** @param {ShadowRoot} root */
function addShadowRoot(root) {
  if (knownRoots.has(root)) return;
  knownRoots.add(root);
  shadowRoots.push(new WeakRef(root));
}

function expectShadowRoots() {
  rootsToCollect = true;
  changed();
}

function suspectShadowRoots() {
  if (rootsSuspected) return;
  rootsSuspected = true;
  changed();
}

/** @param {Node} root */
function findShadowRoots(root) {
  /** @type {TreeWalker} */
  const walker = invoke(ownDocument, "createTreeWalker", root, NodeFilter.SHOW_ELEMENT);
  for (let node; (node = walker.nextNode());) {
    const { shadowRoot } = /** @type {Element} */ (node);
    // A form's control can be named "shadowRoot".
    if (shadowRoot?.nodeType !== Node.DOCUMENT_FRAGMENT_NODE) continue;
    addShadowRoot(shadowRoot);
    changed();
    findShadowRoots(shadowRoot);
  }
}

/**
 * The document and its connected shadow roots.
 * @returns {(Document | ShadowRoot)[]}
 */
function allRoots(thorough = false) {
  if (rootsToCollect) toPage({ type: "collectRoots" });
  if (rootsToFind && (thorough || (rootsSuspected && !isParsing()))) {
    findShadowRoots(ownDocument);
    rootsToFind = isParsing();
  }
  shadowRoots = shadowRoots.filter((reference) => reference.deref());
  const roots = shadowRoots.map((reference) => /** @type {ShadowRoot} */ (reference.deref()));
  return [ownDocument, ...roots.filter(isHere)];
}

/**
 * About how many nodes were observed. Reading a record has a cost too, so only the first are read.
 * @param {MutationRecord[]} records
 */
const nodesIn = (records) =>
  records.slice(0, 4).reduce((sum, { removedNodes }) => sum + removedNodes.length, records.length);

function changed(nodes = 0) {
  observer?.disconnect();
  if (stale) return;
  stale = true;
  const wait = paidOffAt - CREDIT_MS - performance.now();
  const lookIfStale = () => stale && look(nodes * MS_PER_NODE);
  if (wait > 0) pauseTimer = setTimeout(lookIfStale, wait);
  else later(lookIfStale);
}

/**
 * Observing the parser would cost the most, and a form's scripts often come after it. So a new
 * document stays stale until it is parsed, unless that takes long.
 */
function watchNewDocument() {
  stale = rootsToFind = true;
  slowToParse = false;
  clearTimeout(pauseTimer);
  clearTimeout(parserTimer);
  const giveUp = () => ((slowToParse = true), stale && look());
  parserTimer = setTimeout(giveUp, isParsing() ? LONGEST_PAUSE_MS : 0);
}

function parsed() {
  clearTimeout(parserTimer);
  look();
}

function look(msSpentObserving = 0) {
  const start = performance.now();
  clearTimeout(pauseTimer);
  const roots = allRoots();
  const formKey = lastFormKey;
  refreshForms(roots);
  restoreRules(roots);
  surveyIfRemoved();
  if (isParsing() && !slowToParse) return;

  stale = false;
  observer ??= new MutationObserver((records) => changed(nodesIn(records)));
  const hasForms = toolForms.size > 0;
  const attributeFilter = FORM_ATTRIBUTES.split(" ", hasForms ? undefined : 2);
  const options = { subtree: true, childList: true, characterData: hasForms, attributeFilter };
  for (const root of roots) observer.observe(root, options);
  const end = performance.now();
  // Only a look that finds no new form is waste.
  const pause = formKey === lastFormKey ? (end - start + msSpentObserving) * PAUSE_PER_MS_SPENT : 0;
  paidOffAt = Math.max(paidOffAt, end) + Math.max(pause, SHORTEST_PAUSE_MS);
  paidOffAt = Math.min(paidOffAt, end + CREDIT_MS + LONGEST_PAUSE_MS);
}

/** Brings the forms up to date. What this very task added waits for a later one, unless `all`. */
function catchUp(all = false) {
  const wasStale = stale;
  const records = observer?.takeRecords().length;
  if (records) changed(records);
  if (all ? stale : wasStale) look();
  else dropRemovedForms();
}
