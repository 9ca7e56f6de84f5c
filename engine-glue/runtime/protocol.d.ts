// The messages of the runtime. `webmcp/src/protocol.rs` defines those to and from the browser.

/** The object that the two worlds exchange events on. Each `connect.js` provides it. */
declare const port: EventTarget;

/**
 * An event that both worlds hold. Its related target passes a node between them, and since it is
 * not dispatched for that, a node in a shadow tree is not retargeted.
 */
declare const carrier: MouseEvent;

/** From `webmcp/src/limits.rs`. */
declare const LIMITS: { messageLength: number; backlog: number; holdSeconds: number };

/** From `webmcp/src/protocol.rs`. */
declare const REMOVED_API: string[];

interface DomError {
  name: string;
  message: string;
}

interface Hints {
  consequentialHint: boolean;
  debugging: boolean;
  readOnlyHint: boolean;
  untrustedContentHint: boolean;
}

/** Schemas are JSON text. */
interface ToolDefinition {
  name: string;
  title: string;
  description: string;
  inputSchema: string | null;
  outputSchema: string | null;
  annotations: Hints | null;
}

interface ListedTool extends ToolDefinition {
  id: number;
  document: number;
  origin: string;
}

interface Step {
  slot: number;
  index: number | null;
}

interface Route {
  document: number;
  up: number;
  down: Step[];
}

type Provenance =
  | { script: { url: string; line: number; column: number } }
  | { form: { path: string } }
  | "unknown";

type FormKind = "waitingForm" | "autoSubmitForm" | "plainForm";

type Registering = ToolDefinition & { key: number; exposedTo: string[]; doomed: boolean };

/** What the page's world may send on to the browser. Its keys are odd; the relay's are even. */
interface PageRequests {
  register: Registering & { stack: unknown };
  unregister: { key: number };
  list: { key: number; fromOrigins: string[] };
  execute: { key: number; document: number; tool: number; input: string | null };
  cancel: { key: number };
  progress: { call: number; awaitsUser: boolean };
  result: { call: number; output: string | null };
  failure: { call: number; error: DomError; detail?: string; stack?: string };
  hold: { held: boolean };
  relaxed: object;
  note: { note: "removedApi" | "replacedApi" | "undescribedForm" };
}

/** What the page's world tells the relay itself. */
interface PageNotices {
  /** Answered at once by `rewritten`. */
  rewrite: { css: string };
  /** There are shadow roots to collect. */
  shadowRoots: object;
  /** The carrier holds a node in which the parser may have made shadow roots. */
  parsed: object;
  /** The carrier holds a new shadow root. */
  shadowRoot: object;
  /** `requestSubmit()` is about to run. */
  attempt: { call: number };
  /** The `submit` event is being dispatched. */
  submitting: { call: number };
  /** The form was really submitted. */
  sent: { call: number };
}

interface RelayMessages extends Omit<PageRequests, "register"> {
  register: Registering & { kind: FormKind | "script"; provenance: Provenance };
  hello: { origin: string; url: string; secure: boolean; top: boolean; name: string };
  adopt: {
    child: number;
    step: Step;
    allow: string;
    src: string | null;
    sandbox: string | null;
  };
  disown: { child: number };
  orphaned: object;
  survey: { frames: Step[] };
  bye: { persisted: boolean };
  resume: object;
  loaded: object;
  oversized: { key?: number; call?: number };
  submitted: { call: number; target: string; action: string };
  answer: { query: number; text: string };
}

type Tagged<Messages> = {
  [Type in keyof Messages]: { type: Type } & Messages[Type];
}[keyof Messages];

interface SharedReplies {
  verdict: { refusal: DomError };
  settled: { key: number; error: DomError | null; output: string | null };
  listed: { key: number; order: number[]; fresh: ListedTool[]; routes: Route[] };
  toolChange: object;
  invoke: { call: number; key: number; input: string };
  abort: { call: number };
  gone: { document: number };
}

type FromBrowser = Tagged<
  SharedReplies & {
    survey: object;
    highlight: { key: number };
    collect: { call: number };
    query: { query: number; question: "nothing" | "visibleText" | "plainForms" | "formFacts" };
    declaredRoots: object;
    styleSheet: { url: string; css: string | null };
  }
>;

type ToPage = Tagged<
  SharedReplies & {
    /** A script tool's first task is over. */
    started: { call: number };
    formEvent: { event: "toolactivated" | "toolcancel"; name: string };
    /** The next submission of the carried form belongs to this call. */
    arm: { call: number };
    /** The `submit` event and its microtasks are over. */
    conclude: { call: number };
    disarm: { call: number };
    /** The carried checkbox or radio button has been changed. */
    checked: object;
    /** Asks for the new shadow roots. */
    collectRoots: object;
    rewritten: { css: string };
    /** `document.open()` has erased the window's listeners. */
    reopened: object;
    loaded: object;
  }
>;
