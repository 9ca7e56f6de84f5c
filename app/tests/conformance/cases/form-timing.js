// What a page may do between the steps of a form's call.

const ENDED = { chromium: "rejects UnknownError" };

test("microtasks run after each of filling's events", async () => {
  const form = answer(await addForm("<input name=a><input name=b>"));
  log.events(form, "input change submit", ({ type }) => {
    queueMicrotask(() => log.add("microtask"));
    return type;
  });
  await call("f", { a: "1", b: "2" });
  return (await log.take(10)).join(" ");
}).gives("input change input change submit".replace(/\w+/g, "$& microtask"));

async function longForm(length) {
  const input = Object.fromEntries(Array.from({ length }, (_, i) => [`a${i}`, `${i}`]));
  const controls = Object.keys(input).map((name) => `<input name=${name}>`);
  return { input, form: answer(await addForm(controls.join(""))) };
}

for (const length of [1, 300]) {
  test(`filling ${length} of a form's fields and submitting it take one task`, async () => {
    const { input, form } = await longForm(length);
    form.a0.onchange = () => setTimeout(() => log.add("timer"));
    log.events(form, "submit");
    await call("f", input);
    return log.take(2);
  }).gives(["submit", "timer"]);
}

test("a form of over a thousand fields is filled whole and in order", async () => {
  const { input } = await longForm(1100);
  return (await call("f", input)) === `${new URLSearchParams(input)}`;
}).gives(true);

test("a button that filling enables is not the submitter", async () => {
  const form = await addForm("<input name=a><button id=one disabled></button><button id=two>");
  answer(form, ({ submitter }) => submitter.id).a.onchange = () => ($("#one").disabled = false);
  return call("f", { a: "1" });
}).gives("two");

test("a button that gives a command does not submit", async () => {
  const form = await addForm("<button commandfor=d command=close></button><button id=go>");
  answer(form, ({ submitter }) => submitter.id);
  return call("f");
}).gives("go");

test("respondWith from a timer of no delay is too late", async () => {
  const form = await addForm("");
  form.onsubmit = (event) => {
    event.preventDefault();
    setTimeout(async () => log.add(await outcome(() => event.respondWith("late"))));
  };
  return [await looseOutcome(call("f")), await log.take(1)];
}).gives([REFUSED, ["throws InvalidStateError"]]);

for (const action of ["reset", "remove"]) {
  test(`a response just after ${action}() is too late`, async () => {
    const form = answer(await addForm(""), async () => (await quiet(), form[action](), "done"));
    return outcome(call("f"));
  }).gives("rejects AbortError", ENDED);
}

test("a ready response outruns a change that its handler made", async () => {
  const form = answer(await addForm("<input name=a>"), () => ((form.a.disabled = true), "done"));
  return outcome(call("f"));
}).gives("done");

test("a prevented click on the button leaves the call waiting", async () => {
  const { form, result } = await waitingForm("<input name=a><input name=b required><button>");
  $("button").onclick = () => form.reportValidity();
  $("button").click();
  return within(outcome(result), 3 * QUIET_MS);
}).gives("pending");

test("an invalid custom element ends a waiting call", async () => {
  customElements.define(
    "x-a",
    class extends HTMLElement {
      static formAssociated = true;
      invalid = this.attachInternals().setValidity({ valueMissing: true }, "Needed");
    },
  );
  const { result } = await waitingForm("<input name=a><x-a name=b></x-a><button>");
  $("button").click();
  return within(outcome(result));
}).gives("rejects DataError", ENDED);

test("the pseudo-classes outlast a page that resets attributes to its template", async () => {
  const { form } = await waitingForm();
  for (const name of form.getAttributeNames())
    if (!name.startsWith("tool")) form.removeAttribute(name);
  form.append("patched");
  return eventually(() => form.matches(":tool-form-active"), true);
}).gives(true);

for (const [title, renew] of [
  ["is moved", (form) => document.body.prepend(form)],
  [
    "loses and regains its name",
    (form) => (form.removeAttribute("toolname"), form.setAttribute("toolname", "f")),
  ],
]) {
  test(`a form that ${title} is a new tool, and its call ends`, async () => {
    const { form, result } = await waitingForm();
    await quiet();
    log.events(mc, "toolchange");
    renew(form);
    return [await within(looseOutcome(result)), await log.take(2)];
  }).gives([REFUSED, ["toolchange", "toolchange"]]);
}

test("forms that move with their host stay listed, and go when removed", async () => {
  const root = shadow("open");
  root.innerHTML = formHtml("f", "<button></button>") + formHtml("g", "<input name=a>");
  await listed("g");
  const { result } = await start("f");
  await quiet();
  document.body.append("An earlier change");
  await null;
  root.lastChild.a.required = true;
  document.body.prepend(root.host);
  const ending = await within(looseOutcome(result));
  await quiet();
  const moved = await names();
  root.lastChild.remove();
  return [ending, moved, await names()];
}).gives([REFUSED, ["f", "g"], ["f"]]);

test("a button that filling makes an ordinary one does not stop the submission", async () => {
  const form = answer(await addForm("<input name=a><button></button>"));
  form.a.oninput = () => ($("button").type = "button");
  return outcome(call("f", { a: "1" }));
}).gives("a=1");
