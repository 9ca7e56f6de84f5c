// What the surface needs from this world's core.

const ownContext = () => contextOf(ownDocument);

handlers.toolChange = () => dispatch(ownContext(), new NativeEvent("toolchange"));

handlers.loaded = () => {
  const { modelContext } = /** @type {any} */ (ownDocument);
  if (isSecure && modelContext !== ownContext()) send("note", { note: "replacedApi" });
};

let rewritten = "";
handlers.rewritten = ({ css }) => (rewritten = css);

/** @param {string} css */
function rewrite(css) {
  send("rewrite", { css });
  return rewritten;
}

const CORE = {
  register,
  list,
  execute,
  hold,
  claim,
  announce,
  keepRoot,
  rewrite,
  carry,
  send,
  passGreeting,
};
