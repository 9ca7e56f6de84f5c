// Both worlds start with this file.

const ownDocument = document;
const ownUrl = ownDocument.URL;

/** WebKit also counts `data:` documents and a blank tab as secure. */
const isSecure =
  isSecureContext &&
  !ownUrl.startsWith("data:") &&
  !(window === top && ownUrl.startsWith("about:") && self.origin === "null");

/** The page's world wakes the relay with this event on the window. */
const ASK = "wrybill-ask";
/** The relay answers with this one, whose related target is the port between the two. */
const OFFER = "wrybill-offer";
/** How each message from one frame's relay to another's starts. */
const GREETING = "wrybill-frame:";
