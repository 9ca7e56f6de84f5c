// The two pseudo-classes in every kind of style sheet and selector.

const RULE = "form:tool-form-active { order: 1 }";
const OTHER_RULE = "form:tool-form-active { order: 2 }";
const CACHEABLE = ["Cache-Control: max-age=600"];
const FORM = formHtml("f", "<button></button>");
const link = (url) => `<link rel=stylesheet href="${url}">`;
const css = (origin, text, headers) => fileUrl(origin, "text/css", text, headers);

/** The form's `order` when idle, during a call and after it. */
async function orders(form, idle = "0", active = "1") {
  const read = () => getComputedStyle(form).order;
  const before = await eventually(read, idle);
  const controller = new AbortController();
  mc.executeTool(await listed("f"), {}, { signal: controller.signal }).catch(() => {});
  const during = await eventually(read, active);
  controller.abort();
  return [before, during, await eventually(read, idle)].join(" ");
}

for (const [title, text] of [
  ["@media", `@media screen { a {} ${RULE} } @media print { form:tool-form-active { order: 2 } }`],
  ["@supports", `@supports selector(:tool-form-active) { ${RULE} }`],
  ["@layer", `@layer a, b; @layer b { ${RULE} } @layer a { form:tool-form-active { order: 2 } }`],
  ["a nested rule", "form { color: red; &:tool-form-active { order: 1 } }"],
  [":is()", ":is(a, :tool-form-active) { order: 1 }"],
  [":not()", "form { order: 1 } form:not(:tool-form-active) { order: 0 }"],
  [":has()", "form:has(:tool-submit-active) { order: 1 }"],
  ["capitals", "form:TOOL-Form-Active { order: 1 }"],
  [
    "a sheet with comments and strings",
    `/* it's */ a::after { content: ":tool-form-active" } ${RULE}`,
  ],
  ["a sheet in an HTML comment", `<!-- ${RULE} -->`],
  [
    "a rule after imports and a repeated rule",
    `@layer a; @import "${css(A, "a {}")}"; @import "${css(A, "b {}")}";
     a { order: 2 } form[toolname] { order: 0 } a { order: 2 } ${RULE}`,
  ],
  ["a rule after a layer statement", `a {} form[toolname] { order: 0 } @layer a; a {} ${RULE}`],
  ["a rule after an invalid one", `:nonsense { order: 3 } form[toolname] { order: 0 } ${RULE}`],
  ["a sheet with a comment mark in a bare address", `a { background: url(data:,/*) } ${RULE}`],
  ["@import", `@import "${css(A, RULE)}"; a {}`],
  ["a rule after @import", `@layer a; @import "${css(A, "form[toolname] { order: 0 }")}"; ${RULE}`],
  ["@import from another origin", `@import "${css(B, RULE)}";`],
]) {
  test(`through ${title}`, { html: `<style>${text}</style>${FORM}` }, () =>
    orders($("form")),
  ).gives("0 1 0");
}

for (const [title, url] of [
  ["another origin", css(B, RULE)],
  ["a sheet that imports", css(A, `@import "${css(A, RULE)}";`)],
  ["a sheet that imports a cacheable one", css(A, `@import "${css(A, RULE, CACHEABLE)}";`)],
  ["another origin's sheet that imports", css(B, `@import "${css(B, RULE)}"; a {}`)],
  [
    "another origin's sheet with nested and conditional imports",
    css(
      B,
      `/* @import "${css(B, OTHER_RULE)}"; */
       @import url(${css(C, `@import '${css(C, RULE).slice(C.length)}';`)}) layer(a) screen;
       @import url("${css(B, OTHER_RULE)}") supports((order: 1)) print;`,
    ),
  ],
  ["a URL with a fragment", `${css(A, RULE)}#x`],
  ["a redirect", redirectUrl(A, css(A, RULE))],
  [
    "a redirect to an origin that shares it",
    redirectUrl(A, css(B, RULE, ["Access-Control-Allow-Origin: *"])),
  ],
  ["a sheet with a byte order mark", css(A, `\ufeff${RULE}`)],
  ["a data: URL", `data:text/css,${encodeURIComponent(RULE)}`],
]) {
  test(`linked from ${title}`, { html: link(url) + FORM }, () => orders($("form"))).gives("0 1 0");
}

test(
  "linked from a redirect to another origin",
  { html: link(redirectUrl(A, css(B, RULE))) + FORM },
  () => orders($("form")),
).gives("0 1 0", {
  webkit: "0 0 0",
  because: "WebKit gives no data for a redirected resource, and no script may read this one.",
});

for (const [title, url] of [
  ["later", () => css(A, RULE)],
  ["later from a URL with a fragment", () => `${css(A, `${RULE} i {}`)}#x`],
  ["from a blob: URL", () => URL.createObjectURL(new Blob([RULE], { type: "text/css" }))],
]) {
  test(`linked ${title}`, { html: FORM }, async () => {
    await quiet();
    document.head.insertAdjacentHTML("beforeend", link(url()));
    return orders($("form"));
  }).gives("0 1 0");
}

test(
  "another origin's sheet stops applying once it is removed",
  { html: link(css(B, RULE)) + FORM },
  async () => {
    await start("f");
    const read = () => getComputedStyle($("form")).order;
    const before = await eventually(read, "1");
    $("link").remove();
    return [before, await eventually(read, "0")];
  },
).gives(["1", "0"]);

// These run one after the other, so the second page finds the sheet in the cache.
const cached = link(css(A, RULE, CACHEABLE)) + FORM;
for (const visit of ["first", "second"]) {
  test(`a cacheable sheet on the ${visit} visit`, { html: cached }, () => orders($("form"))).gives(
    "0 1 0",
  );
}

test("a cacheable sheet in a frame, and after a reload", async () => {
  const child = await frame(A, { html: cached });
  const before = await orders(child.contentDocument.forms[0]);
  child.contentWindow.location.reload();
  await next(child, "load");
  return [before, await orders(child.contentDocument.forms[0])];
}).gives(["0 1 0", "0 1 0"]);

const emptySheet = (text = "") =>
  document.head.appendChild(Object.assign(document.createElement("style"), { textContent: text }))
    .sheet;
const adopted = () => (document.adoptedStyleSheets = [new CSSStyleSheet()])[0];

for (const [title, write] of [
  ["replaceSync", () => adopted().replaceSync(RULE)],
  ["replace", () => adopted().replace(RULE)],
  ["insertRule", () => emptySheet().insertRule(RULE)],
  ["insertRule in @media", () => emptySheet("@media all {}").cssRules[0].insertRule(RULE, 0)],
  [
    "insertRule in a rule",
    () => emptySheet("form {}").cssRules[0].insertRule("&:tool-form-active { order: 1 }"),
  ],
  ["addRule", () => emptySheet().addRule("form:tool-form-active", "order: 1")],
  [
    "selectorText",
    () => (emptySheet("a { order: 1 }").cssRules[0].selectorText = ":tool-form-active"),
  ],
  ["new text in a style element", () => quiet().then(() => ($("style").firstChild.data = RULE))],
]) {
  test(`through ${title}`, { html: `<style> </style>${FORM}` }, async () => {
    await write();
    return orders($("form"));
  }).gives("0 1 0");
}

for (const [title, html] of [
  ["a style element", `<style>${RULE}</style>`],
  ["a linked sheet", link(css(A, `${RULE} b {}`))],
  ["another origin's sheet", link(css(B, RULE))],
]) {
  test(`${title} in a closed shadow root`, () => {
    const root = shadow("closed");
    root.innerHTML = html + FORM;
    return orders(root.querySelector("form"));
  }).gives("0 1 0");
}

test("every selector method", async () => {
  const read = () => [
    $("button").closest(":tool-form-active") !== null,
    $("form").webkitMatchesSelector(":tool-form-active"),
    $("form").matches(":is(:tool-form-active)"),
    !$("form").matches(":not(:tool-form-active)"),
    document.body.querySelectorAll(":where(:tool-submit-active)").length === 1,
    document.body.matches(":has(:tool-form-active)"),
  ];
  document.body.innerHTML = FORM;
  const idle = read();
  await start("f");
  return [idle, read(), CSS.supports("selector(:tool-submit-active)")];
}).gives([Array(6).fill(false), Array(6).fill(true), true]);

test(
  "a string in a selector is left alone",
  { html: '<a title=":tool-form-active"></a>' },
  () => $('[title=":tool-form-active"]').localName,
).gives("a");

test(
  "a shorthand with a variable survives",
  {
    html: `<style>form { --m: 3px } form:tool-form-active { margin: var(--m); margin-top: 0 }</style>`,
  },
  async () => {
    const { form } = await waitingForm();
    return eventually(() => getComputedStyle(form).marginLeft, "3px");
  },
).gives("3px");

test("a rule keeps its place in a sheet that the page has edited", async () => {
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = `a {} form[toolname] { order: 0 } ${RULE} form { color: rgb(1, 2, 3) }`;
  for (const selector of ["b", "i"]) style.sheet.insertRule(`${selector} {}`, 0);
  const form = await addForm("<button></button>", "");
  return [await orders(form), getComputedStyle(form).color];
}).gives(["0 1 0", "rgb(1, 2, 3)"]);

for (const [title, text] of [
  ["@media", `@media screen { body { order: 5 } ${RULE} }`],
  ["a nested rule", `body { order: 5; ${RULE} order: 6 }`],
]) {
  const html = `${link(css(B, text))}<style>body { order: 7 }</style>${FORM}`;
  test(`the rest of ${title} from another origin keeps its place`, { html }, async () => [
    await orders($("form")),
    getComputedStyle(document.body).order,
  ]).gives(["0 1 0", "7"]);
}

test("a rule after a very long string", { html: FORM }, () => {
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = `a { content: "${"x".repeat(4e6)}" } ${RULE}`;
  return orders($("form"));
}).gives("0 1 0");

test(
  "an animation may have a pseudo-class's name",
  { html: `<style>body{animation:tool-form-active 1s;${RULE}}</style>${FORM}` },
  async () => [await orders($("form")), getComputedStyle(document.body).animationName],
).gives(["0 1 0", "tool-form-active"]);
