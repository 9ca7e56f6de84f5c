// The back-in-stock form. Its attributes in index.html make it a tool; this file answers it.

import { getProduct } from "./catalog.js";
import { $, highlight, toast } from "./dom.js";

const form = /** @type {HTMLFormElement} */ ($("#restock"));
const product = /** @type {HTMLSelectElement} */ ($("#restock-product"));
const email = /** @type {HTMLInputElement} */ ($("#restock-email"));

export function setUpRestockForm() {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    toast(`Alert set: ${getProduct(product.value).name}`);
    // Resetting the form here would cancel the agent's call.
    if (event.agentInvoked) event.respondWith({ subscribed: product.value, email: email.value });
  });
}

/** @param {string} id */
export function offerRestockAlert(id) {
  product.value = id;
  email.focus();
  highlight(form);
}
