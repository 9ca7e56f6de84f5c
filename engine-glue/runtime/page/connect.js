// Meets the relay. The two worlds' scripts start in no fixed order, but both before the page's own.

/** @param {(port: Element) => void} install */
function connect(install) {
  const accept = (/** @type {Event} */ offer) => {
    offer.preventDefault();
    install(/** @type {Element} */ (/** @type {FocusEvent} */ (offer).relatedTarget));
  };
  addEventListener("wrybill-offer", accept, { once: true });
  dispatchEvent(new Event("wrybill-ask"));
}
