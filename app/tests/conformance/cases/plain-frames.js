// Frames that start with no use for WebMCP, and find one later. They do not have the harness.

const LISTENER = `<script>onmessage = async ({ data, ports }) => {
  if (ports.length === 0) return parent.postMessage("overheard " + data, "*");
  try { ports[0].postMessage({ value: await eval("(" + data.evaluate + ")")(...data.args) }) }
  catch (error) { ports[0].postMessage({ value: "rejects " + error.name }) }
}</script><body>`;

const plainUrl = (origin, html = "", headers = []) =>
  fileUrl(origin, "text/html", LISTENER + html, headers);
const plain = (origin, { html, headers, ...attributes } = {}) =>
  frame(null, { src: plainUrl(origin, html, headers), ...attributes });

/** Long enough for the browser to have heard of the frames that are there. */
const settle = () => sleep(250);
const mayList = (child) => child.run(() => document.modelContext.getTools().then(() => "allowed"));

test("a form in a frame with no script is listed once it has loaded", async () => {
  await frame(null, { src: fileUrl(A, "text/html", formHtml("linked")) });
  return names();
}).gives(["linked"], { racesInChromium: true });

test("a form that the parent adds is announced", async () => {
  const { contentDocument } = await plain(A);
  await settle();
  log.events(mc, "toolchange");
  contentDocument.body.innerHTML = formHtml("t");
  return [await log.take(1), await names()];
}).gives([["toolchange"], ["t"]]);

test("a plain form that gains the attributes becomes a tool", async () => {
  const [form] = (await plain(A, { html: "<form tooldescription=F></form>" })).contentDocument
    .forms;
  log.events(mc, "toolchange");
  form.setAttribute("toolname", "t");
  return log.take(1);
}).gives(["toolchange"]);

for (const [place, open] of [
  ["a frame", async () => (await plain(A)).contentDocument.body],
  ["the page", () => document.body],
  ["a shadow root", () => shadow("closed")],
]) {
  test(`a form is noticed after a large change to ${place}`, async () => {
    const parent = await open();
    await quiet();
    for (let i = 0; i < 1000; i++) parent.append(document.createElement("p"));
    await quiet();
    log.events(mc, "toolchange");
    parent.appendChild(document.createElement("div")).attachShadow({ mode: "closed" }).innerHTML =
      formHtml("hidden");
    parent.appendChild(document.createElement("div")).innerHTML = formHtml("t");
    return log.take(2);
  }).gives(["toolchange", "toolchange"]);
}

test("a form in a frame's closed shadow root", async () => {
  const child = await plain(A);
  await child.run((html) => {
    document.body.attachShadow({ mode: "closed" }).innerHTML = html;
  }, formHtml("t"));
  return (await listed("t")).window === child.contentWindow;
}).gives(true);

test("allow counts as it was when the document started", async () => {
  const [granted, denied] = [await plain(B, allowed), await plain(B)];
  await settle();
  granted.removeAttribute("allow");
  denied.setAttribute("allow", "tools");
  return each([granted, denied], mayList);
}).gives(["allowed", DENIED]);

test("a header still counts after the address has changed", async () => {
  const child = await plain(A, policy("tools=()"));
  await settle();
  await child.run(() => history.pushState(null, "", "/elsewhere"));
  return mayList(child);
}).gives(DENIED);

test("a header still counts after its address was served without it", async () => {
  const src = plainUrl(A, "", policy("tools=()").headers).replace("/file", "/alternating");
  const frames = await each([1, 2, 3], async () => (await settle(), frame(null, { src })));
  const answers = await each(frames, mayList);
  // Either the first and the third got the header, or the second did.
  return answers[1] === DENIED || (answers[0] === DENIED && answers[2] === DENIED);
}).gives(true);

test("a frame within such a frame is held to both", async () => {
  const inner = `<iframe allow=tools src="${plainUrl(C).replaceAll("&", "&amp;")}"></iframe>`;
  return each([allowed, {}], async (options) => {
    const { contentWindow } = await plain(B, { html: inner, ...options });
    await settle();
    return mayList({ run: (fn) => runIn(contentWindow[0], fn) });
  });
}).gives(["allowed", DENIED]);

test("a tool names its window after such a sibling is removed", async () => {
  const first = await plain(C);
  const owner = await frame(B, allowed);
  const viewer = await frame(C, allowed);
  await owner.run(() => add("t", undefined, {}, { exposedTo: [C] }));
  for (let i = 0; i < 1000; i++) document.body.append(document.createElement("p"));
  await quiet();
  first.remove();
  return viewer.run(async () => (await lookup("t", { fromOrigins: [B] })).window === parent[0]);
}).gives(true);

test("built-ins that were overwritten before the first use", async () => {
  const child = await plain(A);
  const view = child.contentWindow;
  const broken = () => log.add(new Error().stack);
  const interfaces =
    "Object Function Array String RegExp Promise WeakMap WeakRef Proxy Symbol Reflect JSON " +
    "DOMException EventTarget Event CustomEvent MessageEvent MouseEvent AbortController";
  for (const name of interfaces.split(" ")) {
    for (const owner of [view[name], view[name].prototype ?? {}]) {
      for (const key of Reflect.ownKeys(owner)) {
        const { value, get } = Reflect.getOwnPropertyDescriptor(owner, key);
        if (get && key !== Symbol.species) Reflect.defineProperty(owner, key, { get: broken });
        else if (typeof value === "function" && key !== "constructor") owner[key] = broken;
      }
    }
    view[name] = broken;
  }
  view.HTMLFormElement = undefined;
  view.document.modelContext.registerTool(tool("t"));
  return [
    await mc.executeTool(await listed("t")),
    view.document.querySelector("body").localName,
    await log.take(),
  ];
}).gives(["done", "body", []]);

test("document.open before the first use", async () => {
  const { contentDocument: inner, contentWindow: view } = await plain(A);
  const { ModelContext } = view;
  inner.open();
  inner.write(formHtml("f"));
  inner.close();
  await inner.modelContext.registerTool(tool("t"));
  await listed("f");
  return [await names(), view.ModelContext === ModelContext];
}).gives([["f", "t"], true]);

test("a frame that was removed before the first use", async () => {
  const child = await plain(A);
  const inner = child.contentDocument;
  child.remove();
  return outcome(within(inner.modelContext.registerTool(tool("t"))));
}).gives("rejects InvalidStateError", { crashesChromium: true });

test("a rule that names a pseudo-class holds in a frame with no form", async () => {
  log.events(window, "message", ({ data }) => data);
  // Spelt out here, it would have been in this page's own source.
  const html = `<style>body, :${"tool"}-form-active { order: 1 }</style>`;
  const child = await plain(B, { html });
  const order = await child.run(async () => {
    const read = () => getComputedStyle(document.body).order;
    for (let i = 0; i < 100 && read() !== "1"; i++)
      await new Promise((done) => setTimeout(done, 15));
    return read();
  });
  return [order, await log.take()];
}).gives(["1", []]);

test("a message between frames arrives whole", async () => {
  const child = await plain(B);
  const received = next(window, "message");
  await child.run(() => {
    const buffer = new ArrayBuffer(8);
    parent.postMessage({ buffer }, "*", [buffer]);
  });
  return (await received).data.buffer.byteLength;
}).gives(8);

test("allow counts as it was, also in a parent that has no use for it", async () => {
  const src = plainUrl(C).replaceAll("&", "&amp;");
  const html = `<iframe src="${src}" onload="this.setAttribute('allow', 'tools')"></iframe>`;
  const { contentWindow } = await plain(A, { html });
  return mayList({ run: (fn) => runIn(contentWindow[0], fn) });
}).gives(DENIED);

test("frames within a frame that may run no script hold nothing up", async () => {
  const src = fileUrl(B, "text/html", "<iframe srcdoc=Hello></iframe>");
  await frame(null, { src, sandbox: "allow-same-origin" });
  const { contentDocument } = await frame(null, { sandbox: "allow-same-origin" });
  contentDocument.write("<iframe></iframe>");
  await settle();
  return within(names());
}).gives([]);

test("a frame's tools are gone once its next document has loaded", async () => {
  const child = await frame(A);
  await child.run(() => add("t"));
  child.src = plainUrl(A);
  await next(child, "load");
  return names();
}).gives([]);

test("such a frame settles the isolation of its origin", async () => {
  await plain(SPARE, { headers: ["Origin-Agent-Cluster: ?0"], ...allowed });
  return mayList(await plain(SPARE, allowed));
}).gives("rejects SecurityError");

for (const [title, rest] of [
  ["stalls", "<script src=/stalled></script>"],
  ["is stopped", "<script>stop()</script>"],
]) {
  test(`a form in a frame whose loading ${title}`, async () => {
    log.events(mc, "toolchange");
    frame(null, { src: plainUrl(A, formHtml("t") + rest) });
    return [await log.take(1), await names()];
  }).gives([["toolchange"], ["t"]]);
}

test("a form in a document that is written and never closed", async () => {
  log.events(mc, "toolchange");
  (await plain(A)).contentDocument.write(formHtml("t"));
  return [await log.take(1), await names()];
}).gives([["toolchange"], ["t"]]);

test("a first use between document.open and the first write", async () => {
  const inner = (await plain(A)).contentDocument.open();
  return [await outcome(within(inner.modelContext.registerTool(tool("t")))), await names()];
}).gives(["ok", ["t"]]);

// Spelt out here, the attribute would have been in this page's own source.
const DECLARED = `<div><template ${"shadow"}rootmode=open>${formHtml("t")}</template></div>`;
for (const [title, show] of [
  ["served", () => plain(A, { html: DECLARED })],
  ["srcdoc", () => frame(null, { srcdoc: DECLARED })],
  [
    "written",
    async () => {
      const inner = (await plain(A)).contentDocument;
      inner.write(DECLARED);
      inner.close();
    },
  ],
]) {
  test(`a form in the declared shadow root of a ${title} frame`, async () => {
    await show();
    return (await listed("t")).name;
  }).gives("t");
}

test("form methods that were saved and frozen before the first use", async () => {
  const { contentWindow: view } = await plain(A);
  const { submit } = Object.freeze(view.HTMLFormElement.prototype);
  view.document.body.innerHTML =
    formHtml("t", "", "toolautosubmit action=/page target=side") + "<iframe name=side></iframe>";
  view.document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    submit.call(event.target);
  };
  return outcome(mc.executeTool(await listed("t")));
}).gives(null);

test("the methods of a frame's earlier document still work", async () => {
  const child = await plain(A);
  const { attachShadow } = child.contentWindow.Element.prototype;
  child.src = plainUrl(B);
  await next(child, "load");
  return attachShadow.call(document.createElement("div"), { mode: "open" }).mode;
}).gives("open");

test("a first use after the parent has assigned document.domain", async () => {
  const child = await plain(A);
  document.domain = location.hostname;
  return within(mayList(child));
}).gives("allowed");
