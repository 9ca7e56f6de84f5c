// Tells the warden whether the visitor is in a text field, for the on-screen keyboard.

const TYPED = ["text", "search", "email", "url", "tel", "password", "number"];

/** @type {{ postMessage(inField: string): Promise<unknown> }} */
const warden = Reflect.get(window, "webkit").messageHandlers.warden;

function focusedField() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  if (!(element instanceof HTMLElement) || element.inputMode === "none") return null;
  if (element instanceof HTMLInputElement && !TYPED.includes(element.type)) return null;
  return element.matches(":read-write") ? element : null;
}

// Not on focus: a page that focuses a field by itself must not bring the keyboard up.
addEventListener(
  "click",
  (event) => {
    if (event.isTrusted) setTimeout(() => void warden.postMessage(String(focusedField() !== null)));
  },
  true,
);

addEventListener(
  "keyup",
  (event) => {
    const endsTyping = event.key === "Enter" && event.target instanceof HTMLInputElement;
    if (event.isTrusted && endsTyping) void warden.postMessage("false");
  },
  true,
);

// The keyboard takes its room from the page.
addEventListener("resize", () => focusedField()?.scrollIntoView({ block: "nearest" }));
