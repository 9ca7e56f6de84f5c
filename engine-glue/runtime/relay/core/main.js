// The relay runs in a world of its own, where the page cannot reach it. It tells the browser what
// this document is, and carries messages between the browser and the page's world.

/** @param {FromBrowser} message */
function receive(message) {
  switch (message.type) {
    case "listed":
      for (const route of message.routes) handWindow(route.document, follow(route));
      return toPage(message);
    case "invoke":
      if (isFormKey(message.key)) return callForm(message);
      soon(() => toPage({ type: "started", call: message.call }));
      return toPage(message);
    case "abort":
      return formCalls.get(message.call)?.cancel() ?? toPage(message);
    case "highlight": {
      const tool = formsByKey.get(message.key);
      return tool && highlight(tool.form);
    }
    case "survey":
      return later(survey); // After the greetings that are queued.
    case "wake":
      return wakeFrame(frameAt(message.slot));
    case "collect":
      return onceParsed(() => finish("result", { call: message.call, output: linkedData() }));
    case "query":
      catchUp(true);
      if (message.question === "formFacts")
        return tell("answer", { query: message.query, text: formFacts() });
      if (message.question === "plainForms") refreshPlainForms();
      return tell("answer", {
        query: message.query,
        text:
          message.question === "visibleText"
            ? visibleText().slice(0, LIMITS.messageLength / 8)
            : "",
      });
    case "sighted":
      return sighted(message.what);
    case "styleSheet":
      return sheetLoaded(message.url, message.css);
    default:
      return toPage(message);
  }
}

/** In the capture phase, since the page may stop these events. */
function listenToWindow() {
  const on = (/** @type {string} */ type, /** @type {(event: any) => void} */ listener) =>
    addEventListener(
      type,
      (event) => event.isTrusted && ownDocument === document && listener(event),
      true,
    );
  on("load", loaded);
  on("pagehide", ({ persisted }) => {
    tell("bye", { persisted });
    flush(Infinity);
    hidden = true;
  });
  on("pageshow", ({ persisted }) => {
    if (!persisted) return;
    hidden = false;
    post([JSON.stringify({ resume: {} })]);
    keepListening();
  });
  if (window === top) {
    on("readystatechange", reportIfLoaded);
    reportIfLoaded();
  }
}

function loaded() {
  catchUp(true);
  if (mentionsRemovedApi()) noteOnce("removedApi");
  toPage({ type: "loaded" });
}

/** After the `load` handlers, or after a stop, which fires none. */
function reportIfLoaded() {
  if (read(ownDocument, "readyState") === "complete") later(() => tell("loaded", {}));
}

/** @param {Event} event */
function elementLoaded({ target }) {
  if (!isElement(target)) return;
  if (isHtml(target, "link") || isHtml(target, "style")) changed();
  else if (isHtml(target, "iframe")) frameLoaded(target);
}

function start() {
  offerPort();
  tell("hello", { ...identity, top: window === top, started: performance.timeOrigin });
  if (!hidden) join();
}

function join() {
  listenToWindow();
  keepListening();
  if (window !== top) joinParent();
  watchNewDocument();
  if (read(ownDocument, "readyState") === "complete") later(loaded);
}

function reopened() {
  hidden = false;
  rootsSuspected = true;
  listenToWindow();
  watchNewDocument();
}

/** What the sentry, and the relays of same-origin frames, need from this one. */
const CORE = {
  start,
  join,
  offerPort,
  look,
  reopened,
  elementLoaded,
  greeted,
  frameAt,
  takeRoot,
  reportTo,
};
