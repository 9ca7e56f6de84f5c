// The line to the browser. The browser can reach one frame only by answering it, so it keeps the
// latest posts unanswered until it has something to say.

/** @type {{ postMessage(packet: string): Promise<string> }} */
const browser = /** @type {any} */ (window).webkit.messageHandlers.wrybill;

/** More than the browser holds back, so reaching it means that the browser is behind. */
const MOST_OPEN_POSTS = 16;
const BATCH_MESSAGES = 1000;
const BATCH_LENGTH = 1 << 20;

/** @type {string[]} */
const outbox = [];
let openPosts = 0;
/** A second post lets the browser speak twice without waiting, which only a page with tools needs. */
let fewestOpenPosts = 1;
let flushScheduled = false;

const isBacklogged = () => outbox.length >= LIMITS.backlog;

/**
 * Queues a message, which leaves with the others of this task.
 * @template {keyof RelayMessages} Type
 * @param {Type} type
 * @param {RelayMessages[Type]} body
 */
function tell(type, body) {
  const json = JSON.stringify({ [type]: body });
  if (json.length > LIMITS.messageLength) {
    const { key, call } = /** @type {RelayMessages["oversized"]} */ (body);
    return tell("oversized", { key, call });
  }
  outbox.push(json);
  if (flushScheduled) return;
  flushScheduled = true;
  // A removed frame runs no more microtasks, but `pagehide` flushes for it.
  queueMicrotask(() => {
    flushScheduled = false;
    flush();
  });
}

function flush(mostOpenPosts = MOST_OPEN_POSTS) {
  while (outbox.length > 0 && openPosts < mostOpenPosts && !hidden) {
    const most = Math.min(outbox.length, BATCH_MESSAGES);
    let count = 0;
    for (let length = 0; count < most && length < BATCH_LENGTH;) length += outbox[count++].length;
    post(outbox.splice(0, count));
  }
}

function keepListening() {
  flush();
  while (openPosts < fewestOpenPosts && !hidden) post([]);
}

/** @param {string[]} messages */
function post(messages) {
  openPosts++;
  // The browser rejects the posts of a document that it has forgotten.
  browser.postMessage(`${relay.token} [${messages.join()}]`).then(deliver, () => {});
}

/** @param {string} packet */
function deliver(packet) {
  openPosts--;
  /** @type {FromBrowser[]} */
  const messages = packet ? JSON.parse(packet) : [];
  const first = isIdle() ? messages.shift() : undefined;
  // An answer to the first message, sent in this task, serves as the next open post.
  if (first?.type === "invoke") later(keepListening);
  else keepListening();
  for (const message of messages) later(() => receive(message));
  if (first) receive(first);
}
