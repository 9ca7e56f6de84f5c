// The messages of the runtime. `webmcp/src/protocol.rs` defines those to and from the browser.

/** Runs the files of this world's `core` folder. */
declare function startCore(offer?: MouseEvent): typeof CORE;

/** What the page's world gave to `startCore`. */
declare const offer: MouseEvent;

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

/** What a document is, by its relay's account. */
interface Identity {
  origin: string;
  url: string;
  secure: boolean;
  name: string;
}

/** A document greets its parent's relay when it starts, as a sleeper, and again when it wakes. */
interface Greeting {
  token: number;
  sleeper?: Identity;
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

type Sighting = "formTools" | "pseudoClasses" | "declaredRoots";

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
  /** `requestSubmit()` is about to run. */
  attempt: { call: number };
  /** The `submit` event is being dispatched. */
  submitting: { call: number };
  /** The form was really submitted. */
  sent: { call: number };
}

interface RelayMessages extends Omit<PageRequests, "register"> {
  register: Registering & { kind: FormKind | "script"; provenance: Provenance };
  hello: Identity & { top: boolean; started: number };
  adopt: {
    child: number;
    sleeper?: Identity;
    woke: boolean;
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
    sighted: { what: Sighting };
    wake: { slot: number };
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
    /** Asks for the new shadow roots in the document, or only for those with a form tool. */
    collectRoots: { all: boolean };
    rewritten: { css: string };
    loaded: object;
  }
>;
