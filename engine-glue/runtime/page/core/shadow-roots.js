// Keeps the page's new shadow roots until the relay wants them.

/**
 * Handing a root over costs more than making it, so only those that it wants are.
 * @type {WeakRef<ShadowRoot>[]}
 */
let newRoots = [];
let rootsAnnounced = false;

/** @param {ShadowRoot} root */
function keepRoot(root) {
  newRoots[newRoots.length] = new NativeWeakRef(root);
  if (!rootsAnnounced) send("shadowRoots", {});
  rootsAnnounced = true;
}

handlers.collectRoots = ({ all }) => {
  const roots = newRoots;
  const signal = new NativeEvent("shadow-root");
  newRoots = [];
  rootsAnnounced = false;
  for (let i = 0; i < roots.length; i++) {
    const root = deref(roots[i]);
    if (root && isConnected(root) && (all || selectIn(root, "form[toolname]"))) {
      carry(root);
      dispatch(port, signal);
    } else if (root) newRoots[newRoots.length] = roots[i];
  }
};
