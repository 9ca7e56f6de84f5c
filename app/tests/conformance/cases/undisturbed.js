// WebMCP works on unusual pages, and leaves ordinary ones as they were.

const STRICT = [
  "Content-Security-Policy: default-src 'none'; script-src 'self'; connect-src 'self'; " +
    "style-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'",
];
const sheet = `<link rel=stylesheet href="${styleUrl(":tool-form-active { order: 1 }")}">`;
const waiting = formHtml("f", "<input name=a><input name=c type=color><button></button>");

test("strict CSP and Trusted Types", { headers: STRICT, html: sheet + waiting }, async () => {
  log.events(document, "securitypolicyviolation", (event) => event.violatedDirective);
  const form = answer($("form"));
  const { result } = await start("f", { a: "x", c: "#ff0000" });
  const order = await eventually(() => getComputedStyle(form).order, "1");
  form.requestSubmit();
  return [await mc.executeTool(await add("t")), order, await result, await log.take()];
}).gives(["done", "1", "a=x&c=#ff0000", []]);

test("a page that overwrites every built-in", async () => {
  const controls = "<input name=a><input name=b type=checkbox>";
  const child = await frame(A, { html: formHtml("f", controls, "toolautosubmit") });
  const view = child.contentWindow;
  const inner = view.document.modelContext;
  view.document.forms[0].onsubmit = (event) => {
    Event.prototype.preventDefault.call(event);
    event.respondWith({ ok: 1 });
  };
  await listed("f");
  const { signal } = new AbortController();
  const broken = () => log.add(new Error().stack);
  const interfaces =
    "Object Function Array String RegExp Promise Map Set WeakMap Symbol Reflect JSON Error " +
    "TypeError DOMException EventTarget Event CustomEvent MessageEvent MouseEvent Node " +
    "AbortController AbortSignal queueMicrotask setTimeout structuredClone";
  const owners = [Object.getPrototypeOf(new view.Array().values()), view.console];
  for (const name of interfaces.split(" ")) {
    owners.push(view[name], view[name].prototype ?? {});
    view[name] = broken;
  }
  for (const owner of owners) {
    for (const key of Reflect.ownKeys(owner)) {
      const { value, get } = Reflect.getOwnPropertyDescriptor(owner, key);
      if (get && key !== Symbol.species) Reflect.defineProperty(owner, key, { get: broken });
      else if (typeof value === "function" && key !== "constructor") owner[key] = broken;
    }
  }
  const settled = (promise) =>
    new Promise((resolve, reject) => Promise.prototype.then.call(promise, resolve, reject));
  const members = { inputSchema: { type: "object" }, annotations: { readOnlyHint: true } };
  await settled(
    inner.registerTool(
      tool("t", (input) => input, members),
      { signal, exposedTo: [B] },
    ),
  );
  const tools = await settled(inner.getTools());
  return [
    tools[1].inputSchema,
    tools[1].annotations.readOnlyHint,
    await settled(inner.executeTool(tools[1], { a: 1 }, { signal })),
    await settled(inner.executeTool(tools[0], { a: "x", b: true })),
    await looseOutcome(settled(inner.registerTool(tool("t")))),
    await log.take(),
  ];
}).gives([{ type: "object" }, true, '{"a":1}', '{"ok":1}', REFUSED, []]);

test("a page that adds to Object.prototype", async () => {
  const form = answer(await addForm("<input name=a>"));
  for (const key of ["event", "response", "concluded", "get", "error", "value", "reason", "body"]) {
    Object.defineProperty(Object.prototype, key, { __proto__: null, value: 1, writable: true });
  }
  return [await mc.executeTool(await add("t")), await call("f", { a: "x" }), form.a.value];
}).gives(["done", "a=x", "x"]);

test("an abort listener that stops the event does not keep a tool registered", async () => {
  const controller = new AbortController();
  controller.signal.addEventListener("abort", (event) => event.stopImmediatePropagation());
  await add("t", undefined, {}, { signal: controller.signal });
  controller.signal.dispatchEvent(new Event("abort"));
  const before = await names();
  controller.abort();
  return [before, await names()];
}).gives([["t"], []]);

test("the only globals are the standard's", async () => {
  const { contentWindow } = await frame(null);
  const ours = /tool|modelcontext|mcp|wry|relay|^webkit$|^ipc$|^port$|^carr/i;
  const keys = Reflect.ownKeys(contentWindow).filter((key) => key !== "toolbar");
  return keys.filter((key) => typeof key === "symbol" || ours.test(key)).sort();
}).gives(["ModelContext", "Tool", "ToolActivatedEvent", "ToolCancelEvent"], {
  chromium: ["ModelContext", "ToolActivatedEvent", "ToolCancelEvent"],
});

test("workers have no WebMCP", async () => {
  const source = "postMessage([typeof ModelContext, typeof navigator.modelContext])";
  return (await next(new Worker(fileUrl(A, "text/javascript", source)), "message")).data;
}).gives(["undefined", "undefined"]);

test("DOM methods keep their shapes and errors", () =>
  each(
    [
      () => [document.querySelector.name, document.querySelector.length],
      () => /\[native code\]/.test(document.querySelectorAll),
      () => "prototype" in Element.prototype.matches,
      () => document.querySelector(),
      () => document.querySelector(":tool-nothing"),
      () => document.querySelector({ toString: () => "body" }).localName,
      () => Element.prototype.matches.call({}, "a"),
      () => new SubmitEvent("submit").constructor === SubmitEvent,
      () => new (class extends SubmitEvent {})("x", { agentInvoked: true }).agentInvoked,
    ],
    (action) => outcome(action),
  )).gives([
  ["querySelector", 1],
  true,
  false,
  "throws TypeError",
  "throws SyntaxError",
  "body",
  "throws TypeError",
  true,
  true,
]);

test("a page hears nothing of its frames' arrival", async () => {
  log.events(window, "message error unhandledrejection toggle");
  await frame(B, allowed);
  await frame(A, { html: formHtml("t") });
  return log.take();
}).gives([]);

const XHTML = 'xmlns="http://www.w3.org/1999/xhtml"';
const xmlForm = `<form ${XHTML} toolname="f" tooldescription="F"><input name="a"/><button/></form>`;
const xmlScript = `document.modelContext.registerTool({name: "t", description: "T", execute: () => 1})`;

for (const [type, source] of [
  [
    "application/xhtml+xml",
    `<html ${XHTML}><body>${xmlForm}<script>${xmlScript}</script></body></html>`,
  ],
  [
    "image/svg+xml",
    `<svg xmlns="http://www.w3.org/2000/svg"><foreignObject>${xmlForm}</foreignObject><script>${xmlScript}</script></svg>`,
  ],
  ["application/xml", `<root>${xmlForm}<script ${XHTML}>${xmlScript}</script></root>`],
]) {
  test(`a document of type ${type} has tools`, async () => {
    const child = await frame(null, { src: fileUrl(A, type, source) });
    const form = answer(child.contentDocument.querySelector("form"));
    const result = mc.executeTool(await listed("f"), { a: "x" });
    await next(child.contentDocument.modelContext, "toolactivated");
    form.requestSubmit();
    return [await result, await call("t")];
  }).gives(["a=x", "1"]);
}

test("a text document has modelContext", async () => {
  const { contentDocument } = await frame(null, { src: fileUrl(A, "text/plain", "words") });
  await contentDocument.modelContext.registerTool(tool("t"));
  return call("t");
}).gives("done");

const FORM_MEMBERS =
  "elements getAttribute toggleAttribute requestSubmit submit getRootNode isConnected id " +
  "ownerDocument parentNode localName shadowRoot matches closest childNodes action method target";
const DOCUMENT_MEMBERS =
  "querySelectorAll styleSheets readyState createElementNS createTreeWalker defaultView " +
  "documentElement addEventListener adoptedStyleSheets forms";

test("controls and images named after DOM members", async () => {
  const named = (tag, list) => list.replace(/(\w+) ?/g, `<${tag} name=$1>`);
  const html =
    named("img", DOCUMENT_MEMBERS) +
    named("iframe", "parent top webkit").replaceAll(">", "></iframe>");
  document.body.insertAdjacentHTML("beforeend", html);
  answer(await addForm(named("input", FORM_MEMBERS)), () => "sent");
  const { properties } = (await lookup("f")).inputSchema;
  return [Object.keys(properties).join(" "), await call("f", { elements: "x", submit: "y" })];
}).gives([FORM_MEMBERS, "sent"]);

test("controls named after members of Object", async () => {
  answer(await addForm("<input name=__proto__><input name=constructor><input name=toJSON>"));
  const { properties } = (await lookup("f")).inputSchema;
  return [Object.keys(properties), await call("f", JSON.parse('{"__proto__":"x","toJSON":"y"}'))];
}).gives([["__proto__", "constructor", "toJSON"], "__proto__=x&constructor=&toJSON=y"]);

test("text that is not well-formed Unicode does not stall a call", async () => {
  const found = await add("t", (input) => input, { description: "a\ud800\0b" });
  return mc.executeTool(found, { a: "\udc00\0\u{1f600}" });
}).gives('{"a":"\\udc00\\u0000\u{1f600}"}');

test("a schema's toJSON that removes the frame", async () => {
  const child = await frame(A);
  const inputSchema = { toJSON: () => (child.remove(), {}) };
  const registering = child.contentDocument.modelContext.registerTool(
    tool("t", undefined, { inputSchema }),
  );
  return [await outcome(within(registering)), await names()];
}).gives(["rejects InvalidStateError", []], { crashesChromium: true });

test("a schema's toJSON that takes the name", async () => {
  const inputSchema = { toJSON: () => (mc.registerTool(tool("t", () => "inner")), {}) };
  return [await outcome(add("t", () => "outer", { inputSchema }).then(() => {})), await call("t")];
}).gives(["rejects InvalidStateError", "inner"], { crashesChromium: true });

test("names with invisible or foreign letters are refused", () =>
  each(["a\u200bb", "\u0430dd", "a".repeat(129), "a\n"], (name) =>
    outcome(mc.registerTool(tool(name))),
  )).gives(Array(4).fill("rejects InvalidStateError"));

test("register, abort and register in one task leaves the second tool", async () => {
  const controller = new AbortController();
  const first = outcome(
    mc.registerTool(
      tool("x", () => "first"),
      { signal: controller.signal },
    ),
  );
  controller.abort();
  await mc.registerTool(tool("x", () => "second"));
  return [await first, await names(), await call("x")];
}).gives(["rejects AbortError", ["x"], "second"]);
