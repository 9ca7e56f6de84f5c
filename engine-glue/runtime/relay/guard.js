// `document.open()` erases the window's listeners and runs this script again.

/**
 * The relay in a window, if that is same-origin. It lives on this world's own global object.
 * @param {any} view
 * @returns {Relay | undefined}
 */
function relayOf(view) {
  try {
    return view[Symbol.for("relay")];
  } catch {
    return undefined;
  }
}

const isRerun = relayOf(window)?.rerun();
