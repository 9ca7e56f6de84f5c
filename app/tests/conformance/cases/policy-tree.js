// How the "tools" policy is parsed, and how it passes through frames, redirects and workers.

const accessIn = async (origin, options) => (await frame(origin, options)).run(() => access());
const port = (origin) => new URL(origin).port;

for (const [title, outer, origin, inner, expected] of [
  ["a denied frame cannot allow its own", [B, {}], C, allowed, DENIED],
  ["a denied frame cannot allow the top's origin", [B, {}], A, allowed, DENIED],
  ["an allowed frame passes it to its own origin", [B, allowed], B, {}, "allowed"],
  ["an allowed frame must allow another origin", [B, allowed], C, {}, DENIED],
  ["an allowed frame must allow the top's origin", [B, allowed], A, {}, DENIED],
  ["an allowed frame may allow another origin", [B, allowed], C, allowed, "allowed"],
  [
    "a frame's header binds its own",
    [B, { ...allowed, ...policy("tools=(self)") }],
    C,
    allowed,
    DENIED,
  ],
  ["'none' holds for a grandchild", [A, { allow: "tools 'none'" }], A, allowed, DENIED],
]) {
  test(title, async () =>
    (await frame(...outer)).run(
      async (origin, inner) => (await frame(origin, inner)).run(() => access()),
      origin,
      inner,
    ),
  ).gives(expected);
}

for (const [title, options] of [
  ["a frame", { src: pageUrl(A) }],
  ["a srcdoc frame", { srcdoc: bare }],
]) {
  test(`tools=(self) and the cross-origin child of ${title}`, policy("tools=(self)"), async () =>
    (await frame(null, options)).run(async () => (await frame(B, allowed)).run(() => access())),
  ).gives("allowed");
}

test("a srcdoc frame inherits tools=()", policy("tools=()"), () =>
  accessIn(null, { srcdoc: bare }),
).gives(DENIED);

for (const [title, allow, expected] of [
  ["*", "tools *", "allowed"],
  ["'src'", "tools 'src'", "allowed"],
  ["'SRC'", "tools 'SRC'", "allowed"],
  ["'self'", "tools 'self'", DENIED],
  ["other features around it", "camera 'none';  tools ; fullscreen", "allowed"],
  ["tabs and line breaks", `\ttools\n${C}\t${B}\n`, "allowed"],
  ["a URL with a path", `tools ${B}/some/path`, "allowed"],
  ["the feature in capitals", "TOOLS", DENIED],
  ["a longer feature name", "toolset", DENIED],
  ["a comma between features", "camera, tools", DENIED],
  ["'none', then the feature again", "tools 'none'; tools *", DENIED],
  ["'none' beside an origin", `tools 'none' ${B}`, "allowed"],
  ["a wildcard port", "tools http://localhost:*", DENIED],
]) {
  test(`allow with ${title}`, () => accessIn(B, { allow })).gives(expected);
}

for (const [title, header, expected] of [
  ["its origin", `tools=(self "${B}")`, "allowed"],
  ["another origin", `tools=(self "${C}")`, DENIED],
  ["its origin but not self", `tools=("${B}")`, DENIED],
  ["its origin unquoted", `tools=(self ${B})`, DENIED],
  ["a wildcard port", 'tools=(self "http://localhost:*")', "allowed"],
  ["a wildcard subdomain", `tools=(self "http://*.localhost:${port(B)}")`, DENIED],
  ["a wildcard host", `tools=(self "http://*:${port(B)}")`, "allowed"],
  ["a scheme", 'tools=(self "http:")', "allowed"],
  ["* in a list", "tools=(*)", "allowed"],
  ["self alone", "tools=self", DENIED],
  ["a parameter", "tools=();report-to=x", DENIED],
  ["no value", "tools", DENIED],
  ["other features", "camera=(), tools=(), geolocation=*", DENIED],
  ["the feature twice", "tools=(), tools=*", "allowed"],
  ["a syntax error", "tools=(), !", "allowed"],
]) {
  test(`a header with ${title}`, policy(header), () => accessIn(B, allowed)).gives(expected);
}

test(
  "two headers are read as one",
  { headers: ["Permissions-Policy: camera=()", "Permissions-Policy: tools=()"] },
  access,
).gives(DENIED);

test("changing allow waits for the next navigation", async () => {
  const child = await frame(B);
  child.allow = "tools";
  const before = await child.run(() => access());
  await navigate(child, B, {});
  return [before, await child.run(() => access())];
}).gives([DENIED, "allowed"]);

for (const [title, allow, src, expected] of [
  ["to another origin loses a bare allow", "tools", redirectUrl(B, pageUrl(C)), DENIED],
  ["to another origin keeps allow *", "tools *", redirectUrl(B, pageUrl(C)), "allowed"],
  ["to the parent's origin needs no allow", "", redirectUrl(B, pageUrl(A)), "allowed"],
  ["takes the last response's header", "", redirectUrl(A, pageUrl(A, policy("tools=()"))), DENIED],
  ["drops its own header", "", redirectUrl(A, pageUrl(A), policy("tools=()").headers), "allowed"],
  [
    "with a fragment keeps the header",
    "",
    redirectUrl(A, pageUrl(A, policy("tools=()"))) + "#x",
    DENIED,
  ],
]) {
  test(`a redirect ${title}`, () => accessIn(null, { allow, src })).gives(expected);
}

/** Every second response has tools=(). */
const alternating = pageUrl(A, { html: bare, ...policy("tools=()") }).replace(
  "/page",
  "/alternating",
);

test("two frames in turn with one URL each have their own header", async () =>
  (await each([1, 2], () => accessIn(null, { src: alternating }))).sort()).gives([
  "allowed",
  DENIED,
]);

test("of two frames at once with one URL, the one with the header is denied", async () => {
  const both = await Promise.all([1, 2].map(() => accessIn(null, { src: alternating })));
  return both.includes(DENIED);
}).gives(true);

test("a service worker's response brings its own header", async () => {
  const source = `onfetch = (event) => {
    const rule = new URL(event.request.url).searchParams.get("rule");
    const headers = { "Content-Type": "text/html", "Permissions-Policy": rule };
    if (rule) event.respondWith(new Response(${JSON.stringify(bare)}, { headers }));
  }`;
  const url = fileUrl(A, "text/javascript", source);
  const registration = await navigator.serviceWorker.register(url, { scope: "/worker/" });
  const worker = registration.installing;
  while (worker.state !== "activated") await next(worker, "statechange");
  const seen = await each(["tools=()", "tools=*"], (rule) =>
    accessIn(null, { src: `/worker/?rule=${rule}` }),
  );
  await registration.unregister();
  return seen;
}).gives([DENIED, "allowed"]);

test("a document in a CSP sandbox has an opaque origin", async () => {
  const headers = ["Content-Security-Policy: sandbox allow-scripts"];
  const child = await frame(A, { allow: "tools *", headers });
  return [await child.run(async () => (await add("t")).origin), await names()];
}).gives(["null", []]);

test("a sandboxed srcdoc frame needs allow", async () => {
  const options = { srcdoc: bare, sandbox: "allow-scripts" };
  return [await accessIn(null, options), await accessIn(null, { ...options, ...allowed })];
}).gives([DENIED, "allowed"]);

test("an object element of the same origin shares tools", async () => {
  const data = pageUrl(A, { html: "<script>add('t')</script>" });
  document.body.append(Object.assign(document.createElement("object"), { data }));
  return mc.executeTool(await listed("t"));
}).gives("done");

test("waitForToolsUntil throws under tools=() in a document's first script", async () => {
  const script = `try { document.modelContext.waitForToolsUntil(0); name = "ok" }
    catch (error) { name = "throws " + error.name }`;
  const src = fileUrl(A, "text/html", `<script>${script}</script>`, policy("tools=()").headers);
  return (await frame(null, { src })).contentWindow.name;
}).gives("throws NotAllowedError", {
  chromium: "throws TypeError",
  webkit: "ok",
  because: "Headers reach only the browser's process, and messages to it are asynchronous.",
});

test("a header counts however its address is escaped", () =>
  each(["%2f", "%7E", "%41", "é|^"], async (text) => {
    const src = `${pageUrl(A, policy("tools=()"))}&x=${text}`;
    return (await frame(null, { src })).run(() => access());
  })).gives([DENIED, DENIED, DENIED, DENIED]);

test("Feature-Policy counts where Permissions-Policy is silent", () =>
  each(["camera=()", "tools=*"], async (newer) => {
    const headers = ["Feature-Policy: camera *, tools 'none'", `Permissions-Policy: ${newer}`];
    return (await frame(A, { headers })).run(() => access());
  })).gives([DENIED, "allowed"]);
