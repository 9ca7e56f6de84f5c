// Frames that are hard to place: in shadow roots, nested, short-lived, or in other windows.

const exposeTo = (child, name, origin) =>
  child.run((name, origin) => add(name, () => name, {}, { exposedTo: [origin] }), name, origin);

for (const mode of ["open", "closed"]) {
  for (const [title, origin] of [
    ["a same-origin", A],
    ["a cross-origin", B],
  ]) {
    test(`${title} frame in a shadow root that is ${mode} has tools and a window`, async () => {
      const child = await frame(origin, { ...allowed, parent: shadow(mode) });
      await exposeTo(child, "t", A);
      const found = await lookup("t", { fromOrigins: [origin] });
      const before = [await mc.executeTool(found), found.window === child.contentWindow];
      child.remove();
      return [...before, await names({ fromOrigins: [origin] })];
    }).gives(["t", true, []]);
  }

  test(`a frame in a shadow root that is ${mode} needs allow`, async () =>
    (await frame(B, { parent: shadow(mode) })).run(() => access())).gives(DENIED);
}

test("a tool names its sibling's window, also once another sibling is removed", async () => {
  const first = await frame(C, allowed);
  const owner = await frame(B, allowed);
  const viewer = await frame(C, allowed);
  await exposeTo(owner, "t", C);
  const place = async () => {
    const { window: view } = await lookup("t", { fromOrigins: [B] });
    return Array.from({ length: parent.length }, (_, i) => parent[i]).indexOf(view);
  };
  const before = await viewer.run(place);
  first.remove();
  return [before, await viewer.run(place)];
}).gives([1, 0]);

test("a tool names the window of a sibling in another origin's shadow root", async () => {
  const owner = await frame(B, { ...allowed, parent: shadow("open") });
  await exposeTo(owner, "t", C);
  const viewer = await frame(C, allowed);
  return viewer.run(async () => (await lookup("t", { fromOrigins: [B] })).window !== null);
}).gives(true, {
  webkit: false,
  because: "A frame in a shadow root is not in window.frames, and windows cannot be posted.",
});

test("in A > B > A the two A documents share tools", async () => {
  await add("outer", () => "from outer");
  const middle = await frame(B, allowed);
  const inside = await middle.run(async () => {
    const inner = await frame(A, allowed);
    await inner.run(() => add("inner", () => "from inner"));
    const fromInner = await inner.run(async () => [
      await call("outer"),
      (await lookup("outer")).window === top,
    ]);
    return [...fromInner, await names({ fromOrigins: [A] })];
  });
  return [...inside, await call("inner"), (await lookup("inner")).window === frames[0][0]];
}).gives(["from outer", true, [], "from inner", true]);

test("removing a frame drops the tools of the frames in it", async () => {
  const middle = await frame(B, allowed);
  await middle.run(async () => (await frame(A, allowed)).run(() => addPending("inner")));
  const running = mc.executeTool(await lookup("inner"));
  await quiet();
  middle.remove();
  return [await looseOutcome(within(running)), await names()];
}).gives([REFUSED, []]);

for (const [title, origin, place] of [
  ["a same-origin frame", A, () => document.body],
  ["a cross-origin frame", B, () => document.body],
  ["a frame in a shadow root", B, () => shadow("closed")],
]) {
  test(`${title} removed while loading loses its tools and ends its calls`, async () => {
    const element = Object.assign(document.createElement("iframe"), allowed);
    const html = `<script>addPending("t", { exposedTo: [A] })</script><script src=/stalled></script>`;
    element.src = pageUrl(origin, { html });
    place().append(element);
    const running = mc.executeTool(await listed("t", { fromOrigins: [origin] }));
    await quiet();
    element.remove();
    return [await looseOutcome(within(running)), await names({ fromOrigins: [origin] })];
  }).gives([REFUSED, []]);
}

test("a moved frame reloads, and has its tools once", async () => {
  const child = await frame(A, { html: "<script>add('t')</script>" });
  const old = await listed("t");
  shadow("open").append(child);
  await next(child, "load");
  await listed("t");
  return [await names(), await looseOutcome(mc.executeTool(old)), await call("t")];
}).gives([["t"], REFUSED, "done"]);

test("a blank frame that goes to a page of its origin starts afresh", async () => {
  const child = await frame(null);
  const first = child.contentDocument.modelContext;
  await first.registerTool(tool("blank"));
  await navigate(child, A, {});
  await child.run(() => add("page"));
  const inner = child.contentDocument.modelContext;
  return [await names(), await call("page"), inner === first, await child.run(() => call("page"))];
}).gives([["page"], "done", false, "done"]);

test("a frame has modelContext before its src has loaded", () => {
  const element = Object.assign(document.createElement("iframe"), { src: pageUrl(A) });
  return kind(document.body.appendChild(element).contentDocument.modelContext);
}).gives("ModelContext", {
  webkit: "Undefined",
  because: "WebKit injects no script into the initial empty document of a frame with a src.",
});

test("a data: frame is not a secure context", async () => {
  const script = "parent.postMessage([typeof document.modelContext, typeof ModelContext], '*')";
  const heard = next(window, "message");
  await frame(null, { ...allowed, src: `data:text/html,<script>${script}</script>` });
  return (await heard).data;
}).gives(["undefined", "undefined"]);

test("a form in a frame that may run no script is no tool", async () => {
  await frame(A, { sandbox: "allow-same-origin allow-forms", html: formHtml("t") });
  await quiet();
  return names();
}).gives([]);

test("a frame written with document.write has tools and frames", async () => {
  const child = await frame(null);
  child.contentDocument.write(bare + formHtml("form"));
  child.contentDocument.close();
  await next(child, "load");
  await child.run(async () => (await frame(A)).run(() => add("script")));
  await listed("form");
  return names();
}).gives(["form", "script"]);

test("after document.open a parent takes in new frames and forgets old ones", async () => {
  const child = await frame(A, { html: formHtml("oldForm") });
  await child.run(async () => (await frame(A)).run(() => add("oldFrame")));
  const inner = child.contentDocument;
  inner.open();
  const html = "<script>add('newFrame', undefined, {}, { exposedTo: [A] })</script>";
  inner.write(`<iframe allow=tools src="${pageUrl(B, { html })}"></iframe>${formHtml("newForm")}`);
  inner.close();
  await listed("newFrame", { fromOrigins: [B] });
  await listed("newForm");
  return names({ fromOrigins: [B] });
}).gives(["newForm", "newFrame"]);

test("a form moved to another document is that document's tool alone", async () => {
  const root = shadow("closed");
  root.innerHTML = formHtml("t");
  await listed("t");
  const child = await frame(A);
  const form = root.firstChild;
  child.contentDocument.body.append(form);
  await listed("t");
  return (await mc.getTools()).map((found) => found.window === child.contentWindow);
}).gives([true]);

/** Opens a popup and waits until it has the harness. */
async function popup(html = "") {
  const ready = next(window, "message");
  const view = open(pageUrl(A, { html: `${html}<script>opener.postMessage(0)</script>` }));
  await ready;
  return view;
}

test("a popup has its own tools, which its opener cannot run", async () => {
  await add("outer");
  const view = await popup();
  const inside = await runIn(view, async () => [await add("inner").then(() => names())]);
  const [foreign] = await view.document.modelContext.getTools();
  const seen = [...inside, await names(), await outcome(mc.executeTool(foreign))];
  view.close();
  return seen;
}).gives([["inner"], ["outer"], "rejects InvalidStateError"], {
  chromium: [["inner"], ["outer"], "rejects UnknownError"],
});

test("a blank popup has tools of its own", async () => {
  const view = open();
  const inner = view.document.modelContext;
  await within(inner.registerTool(tool("inner")));
  const seen = [(await within(inner.getTools())).length, await names()];
  view.close();
  return seen;
}).gives([1, []]);

test("a frame's registration and removal need not be awaited", async () => {
  const inner = (await frame(A)).contentDocument;
  inner.body.innerHTML = formHtml("f");
  await listed("f");
  inner.forms[0].remove();
  inner.modelContext.registerTool(tool("t"));
  return names();
}).gives(["t"], { racesInChromium: true });

test("a new blank frame's tool is listed in the same task", () => {
  const inner = document.body.appendChild(document.createElement("iframe")).contentDocument;
  inner.modelContext.registerTool(tool("t"));
  return names();
}).gives(["t"], { racesInChromium: true });
