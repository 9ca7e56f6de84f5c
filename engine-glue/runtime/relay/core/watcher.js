// Notices changes to forms and style sheets without slowing the page. After a change it stops
// observing, and looks at everything again once the pause has outlasted the last look many times.
// While it is blind it only polls.

const PAUSE_PER_MS_SPENT = 200;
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
/** The walk is dear, so the top document waits until the browser sights such a root in its HTML. */
let rootsSuspected = window !== top;
let stylesSighted = false;

/** @type {MutationObserver | undefined} */
let observer;
/** The document may have changed since the last look. */
let stale = true;
let isLookDue = true;
/** Even a past observer slows a document's changes a little, and most pages never need one. */
let blindLooks = window === top ? BLIND.looks : 0;
let paidOffAt = 0;
/** @type {number | undefined} */
let pauseTimer;

/** @param {ShadowRoot} root */
function addShadowRoot(root) {
  if (knownRoots.has(root)) return;
  knownRoots.add(root);
  shadowRoots.push(new WeakRef(root));
}

/** @param {ShadowRoot} root */
function takeRoot(root) {
  if (!knownRoots.has(root)) changed();
  addShadowRoot(root);
}

function expectShadowRoots() {
  rootsToCollect = true;
  if (!stale) changed();
}

function suspectShadowRoots() {
  if (rootsSuspected) return;
  rootsSuspected = true;
  changed();
}

/** @param {ParentNode} root */
function findShadowRoots(root) {
  for (const { shadowRoot } of selectAll(root, POSSIBLE_HOSTS)) {
    if (!shadowRoot) continue;
    takeRoot(shadowRoot);
    findShadowRoots(shadowRoot);
  }
}

/**
 * A root that was made with this window's methods may end up in another window's document.
 * @param {ShadowRoot} root
 */
function passOn(root) {
  const view = read(root.ownerDocument, "defaultView");
  if (view && root.isConnected) coreOf(view)?.takeRoot(root);
}

/**
 * The document and its connected shadow roots.
 * @param {"withFormTools" | "known" | "every"} [which]
 * @returns {(Document | ShadowRoot)[]}
 */
function allRoots(which = "known") {
  if (rootsToCollect) toPage({ type: "collectRoots", all: which !== "withFormTools" });
  if (rootsToFind && (which === "every" || (rootsSuspected && !isParsing()))) {
    findShadowRoots(ownDocument);
    rootsToFind = isParsing();
  }
  shadowRoots = shadowRoots.filter((reference) => reference.deref());
  const roots = shadowRoots.map((reference) => /** @type {ShadowRoot} */ (reference.deref()));
  for (const root of roots) if (root.ownerDocument !== ownDocument) passOn(root);
  return [ownDocument, ...roots.filter(isHere)];
}

/** @param {MutationRecord[]} records */
function observed(records) {
  // Reading a record has a cost too, so only the first are counted.
  const nodes = records
    .slice(0, 4)
    .reduce((sum, it) => sum + it.removedNodes.length, records.length);
  if (nodes > BLIND.afterNodes && formCalls.size === 0) blindLooks = BLIND.looks;
  else if (toolForms.size > 0) outdateRenewedForms(records);
  changed();
}

function changed() {
  if (formCalls.size === 0) observer?.disconnect();
  stale = true;
  if (isLookDue) return;
  isLookDue = true;
  clearTimeout(pauseTimer);
  const wait = paidOffAt - CREDIT_MS - performance.now();
  const lookIfDue = () => isLookDue && look();
  if (wait > 0) pauseTimer = setTimeout(lookIfDue, wait);
  else later(lookIfDue);
}

/**
 * The browser has seen a reason to watch closely.
 * @param {Sighting} what
 */
function sighted(what) {
  rootsSuspected ||= what === "declaredRoots";
  stylesSighted ||= what === "pseudoClasses";
  blindLooks = 0;
  changed();
}

/**
 * Observing the parser would cost the most, and a form's scripts often come after it. So a new
 * document stays stale until it is parsed, unless that takes long.
 */
function watchNewDocument() {
  stale = isLookDue = rootsToFind = true;
  clearTimeout(pauseTimer);
  if (isReadable || !isParsing()) look();
}

function look() {
  const start = performance.now();
  clearTimeout(pauseTimer);
  const roots = allRoots(blindLooks > 1 && !stylesSighted ? "withFormTools" : "known");
  const formKey = lastFormKey;
  refreshForms(roots);
  restoreRules(roots);
  surveyIfRemoved();
  if (isParsing() && !isReadable) return;

  const end = performance.now();
  // Only a look that finds no new form is waste.
  const isFruitful = formKey !== lastFormKey;
  const pause = isFruitful ? 0 : Math.min((end - start) * PAUSE_PER_MS_SPENT, LONGEST_PAUSE_MS);
  paidOffAt = Math.max(paidOffAt, end) + Math.max(pause, SHORTEST_PAUSE_MS);
  paidOffAt = Math.min(paidOffAt, end + CREDIT_MS + LONGEST_PAUSE_MS);
  isLookDue = false;
  blindLooks = isFruitful ? 0 : blindLooks - 1;
  if (blindLooks > 0) pauseTimer = setTimeout(look, Math.max(pause, BLIND.pauseMs));
  else observe(isFruitful ? allRoots() : roots);
}

/** @param {Node[]} roots */
function observe(roots) {
  stale = false;
  observer ??= new MutationObserver(observed);
  const hasForms = toolForms.size > 0;
  const attributeFilter = FORM_ATTRIBUTES.split(" ", hasForms ? undefined : 2);
  const options = {
    subtree: true,
    childList: true,
    characterData: hasForms,
    attributeFilter,
    attributeOldValue: true,
  };
  for (const root of roots) observer.observe(root, options);
}

/** Brings the forms up to date. What this very task added waits for a later one, unless `all`. */
function catchUp(all = false) {
  const wasStale = stale;
  const records = observer?.takeRecords();
  if (records?.length) observed(records);
  if (all ? stale : wasStale) look();
  else dropRemovedForms();
}
