// Forms that the parser puts in shadow roots, and forms that come and go.

const declared = (mode, content) =>
  `<div><template shadowrootmode=${mode}>${content}</template></div>`;
const isListed = (name) =>
  listed(name).then(
    () => true,
    () => false,
  );

test(
  "a form in nested declarative shadow roots",
  { html: declared("open", declared("open", formHtml("t"))) },
  () => isListed("t"),
).gives(true);

const HOSTS =
  "article aside blockquote div footer h1 h2 h3 h4 h5 h6 header main nav p section span my-box";
const hosted = (host) =>
  `<${host}><template shadowrootmode=open>${formHtml(host)}</template></${host}>`;

test(
  "a form in the declarative root of each kind of host",
  { html: HOSTS.split(" ").map(hosted).join("") },
  async () => (await listed("my-box"), (await names()).length),
).gives(HOSTS.split(" ").length);

test(
  "a form in a closed declarative shadow root",
  { html: declared("closed", formHtml("t")) },
  () => isListed("t"),
).gives(true, {
  webkit: false,
  because: "No script in any world can reach a closed root that the parser made.",
});

test(
  "a form in a closed declarative root that its element takes up",
  { html: declared("closed", formHtml("t")).replaceAll("div", "x-a") },
  () => {
    customElements.define(
      "x-a",
      class extends HTMLElement {
        root = this.attachInternals().shadowRoot;
      },
    );
    return isListed("t");
  },
).gives(true);

for (const [title, make] of [
  [
    "setHTMLUnsafe",
    (html) => {
      const host = document.createElement("p");
      host.setHTMLUnsafe(html);
      return host;
    },
  ],
  ["parseHTMLUnsafe", (html) => Document.parseHTMLUnsafe(html).body.firstChild],
]) {
  test(`a form in a shadow root from ${title}, connected later`, async () => {
    const host = make(declared("open", formHtml("t")));
    await quiet();
    document.body.append(host);
    return isListed("t");
  }).gives(true);
}

test("a form added to a shadow root long after it was attached", async () => {
  const root = shadow("closed");
  await quiet();
  root.innerHTML = formHtml("f", "<input name=a>", "toolautosubmit");
  answer(root.firstChild);
  return mc.executeTool(await listed("f"), { a: "x" });
}).gives("a=x");

test("a shadow host taken to another document takes its tool along", async () => {
  const root = shadow("open");
  root.innerHTML = formHtml("t");
  await listed("t");
  const child = await frame(A);
  child.contentDocument.body.append(root.host);
  await quiet();
  return (await mc.getTools()).filter((found) => found.window === window).length;
}).gives(0);

test("a form from an earlier task holds its name against a script", async () => {
  return each([1, 2, 3], async (n) => {
    document.body.insertAdjacentHTML("beforeend", formHtml(`f${n}`));
    await sleep(4);
    return outcome(mc.registerTool(tool(`f${n}`)));
  });
}).gives(Array(3).fill("rejects InvalidStateError"));

test("a form is a tool while the rest of its document is still loading", async () => {
  const src = pageUrl(A, { html: `${formHtml("t")}<script src=/stalled></script>` });
  document.body.append(Object.assign(document.createElement("iframe"), { src }));
  return (await isListed("t")) || isListed("t");
}).gives(true);

test("a late response does not answer the next call", async () => {
  const responses = [gate(), gate()];
  let count = 0;
  answer(await addForm("<input name=a>"), () => responses[count++]);
  (await start("f")).abort();
  await next(mc, "toolcancel");
  const { result } = await start("f");
  responses[0].open("first");
  await quiet();
  responses[1].open("second");
  return result;
}).gives("second", { chromium: "first" });

test("a dialog form closes its dialog and gives null", async () => {
  document.body.innerHTML = `<dialog open>${formHtml("f", "", "toolautosubmit method=dialog")}</dialog>`;
  return [await mc.executeTool(await listed("f")), $("dialog").open];
}).gives([null, false]);

test("removing the form in the handler after respondWith does not cancel", async () => {
  const form = answer(await addForm("<input name=a>"), () => quiet().then(() => "kept"));
  form.addEventListener("submit", () => form.remove());
  return call("f");
}).gives("kept");

test("a form that a change handler removes ends its call", async () => {
  const form = answer(await addForm("<input name=a><button></button>", ""));
  form.onchange = () => form.remove();
  return looseOutcome(within(call("f", { a: "x" })));
}).gives(REFUSED, { chromium: "pending" });

test("a form that a change handler extends is still submitted", async () => {
  const form = answer(await addForm("<input name=a>"));
  form.onchange = () => form.insertAdjacentHTML("beforeend", "<input name=b value=y>");
  return looseOutcome(within(call("f", { a: "x" })));
}).gives("a=x&b=y");
