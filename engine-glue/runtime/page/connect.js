// Meets the relay. The two worlds' scripts start in no fixed order, but both before the page's own.

/** @param {(port: EventTarget, carrier: MouseEvent) => void} install */
function connect(install) {
  const accept = (/** @type {any} */ offer) => {
    offer.preventDefault();
    install(offer.relatedTarget, offer);
  };
  addEventListener("wrybill-offer", accept, { once: true });
  dispatchEvent(new Event("wrybill-ask"));
}
