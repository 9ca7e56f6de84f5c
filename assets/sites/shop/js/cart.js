// The cart and past orders, kept in localStorage. Buttons and tools both go through here.

import { getProduct } from "./catalog.js";

/**
 * @typedef {{ id: string, name: string, quantity: number, subtotal: number }} Line
 * @typedef {{ id: string, items: Line[], total: number }} Order
 * @typedef {{ items: Line[], orders: Order[] }} State
 */

export const MAX_QUANTITY = 20;
const KEY = "cart";

/** @type {(() => void)[]} */
const watchers = [];
const notify = () => watchers.forEach((watcher) => watcher());
addEventListener("storage", notify); // Changes made in other tabs.

/**
 * Calls `watcher` now and after every change.
 * @param {() => void} watcher
 */
export function watchCart(watcher) {
  watchers.push(watcher);
  watcher();
}

export function getCart() {
  /** @type {State} */
  const { items = [], orders = [] } = JSON.parse(localStorage.getItem(KEY) ?? "{}");
  return { items, total: items.reduce((sum, line) => sum + line.subtotal, 0), orders };
}

/** @param {State} state */
function save(state) {
  localStorage.setItem(KEY, JSON.stringify(state));
  notify();
}

/** @param {string} id */
export const quantityOf = (id) => getCart().items.find((line) => line.id === id)?.quantity ?? 0;

/**
 * @param {string} id
 * @param {number} quantity Zero removes the product.
 */
export function setQuantity(id, quantity) {
  const { name, price } = getProduct(id);
  const { items, orders } = getCart();
  const index = items.findIndex((line) => line.id === id);
  items[index < 0 ? items.length : index] = { id, name, quantity, subtotal: price * quantity };
  save({ items: items.filter((line) => line.quantity > 0), orders });
}

/** @param {string} id */
export function addToCart(id, quantity = 1) {
  const { name, inStock } = getProduct(id);
  if (!inStock) throw new Error(`${name} is sold out. You can request a restock alert.`);
  // Not every caller checks its input against a tool's schema.
  if (!Number.isInteger(quantity) || quantity < 1) {
    throw new Error("The quantity must be a whole number, 1 or more.");
  }
  const held = quantityOf(id);
  if (held + quantity > MAX_QUANTITY) {
    throw new Error(`The limit is ${MAX_QUANTITY} of each product, and the cart has ${held}.`);
  }
  setQuantity(id, held + quantity);
}

/** @param {string} id */
export function removeFromCart(id) {
  if (!quantityOf(id)) throw new Error(`"${id}" is not in the cart.`);
  setQuantity(id, 0);
}

/** @returns {Order} */
export function placeOrder() {
  const { items, total, orders } = getCart();
  if (!items.length) throw new Error("The cart is empty.");
  const order = { id: `BR-${1001 + orders.length}`, items, total };
  save({ items: [], orders: [...orders, order] });
  return order;
}
