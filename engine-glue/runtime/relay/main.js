// The relay runs in a world of its own, where the page cannot reach it. It tells the browser what
// this document is, and carries messages between the browser and the page's world.

/** @param {FromBrowser} message */
function receive(message) {
  switch (message.type) {
    case "listed":
      for (const route of message.routes) handWindow(route.document, follow(route));
      return toPage(message);
    case "invoke":
      if (isFormKey(message.key)) return invokeForm(message);
      soon(() => toPage({ type: "started", call: message.call }));
      return toPage(message);
    case "abort":
      return formCalls.get(message.call)?.cancel() ?? toPage(message);
    case "highlight": {
      const tool = formsByKey.get(message.key);
      return tool && highlight(tool.form);
    }
    case "survey":
      return survey();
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
    case "declaredRoots":
      return suspectShadowRoots();
    case "styleSheet":
      sheetSources.set(message.url, message.css);
      return changed();
    default:
      return toPage(message);
  }
}

/** Listening first, in the capture phase, leaves the page no way to stop these events. */
function listenToWindow() {
  const on = (/** @type {string} */ type, /** @type {(event: any) => void} */ listener) =>
    addEventListener(
      type,
      (event) => event.isTrusted && ownDocument === document && listener(event),
      true,
    );
  on("message", interceptGreeting);
  on("DOMContentLoaded", parsed);
  on("load", () => {
    catchUp(true);
    if (mentionsRemovedApi()) noteOnce("removedApi");
    toPage({ type: "loaded" });
  });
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
  // An element's `load` event stops short of the window.
  invoke(ownDocument, "addEventListener", "load", elementLoaded, true);
  watchNewDocument();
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

/** WebKit gives every file an opaque origin of its own, which its blank frames inherit. */
const isFile =
  location.protocol === "file:" || (window !== top && relayOf(parent)?.origin === "file://");

/** @type {Relay} */
const relay = {
  document: ownDocument,
  token: TOKEN,
  origin: isFile ? "file://" : self.origin,
  adopt,
  frameAt,
  reopened() {
    hidden = false;
    rootsSuspected = true;
    listenToWindow();
    toPage({ type: "reopened" });
  },
};
Reflect.set(window, Symbol.for("relay"), relay);

listenToWindow();
tell("hello", {
  origin: relay.origin,
  url: location.href,
  secure: isSecure,
  top: window === top,
  name: window.name,
});
keepListening();
if (window !== top) greetParent();
