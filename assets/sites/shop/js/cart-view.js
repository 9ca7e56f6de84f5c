// The cart panel.

import { drawProduct } from "./art.js";
import { getCart, MAX_QUANTITY, placeOrder, quantityOf, setQuantity, watchCart } from "./cart.js";
import { $, fromTemplate, money } from "./dom.js";

/** @import { Line } from "./cart.js" */

const panel = $("#cart");
const list = $("#cart-lines");

export function setUpCart() {
  $("#checkout").addEventListener("click", placeOrder);
  watchCart(render);
}

function render() {
  const { items, total, orders } = getCart();
  const order = orders.at(-1);
  const hadFocus = panel.contains(document.activeElement);

  // Rows are updated in place, so that their buttons keep the keyboard focus.
  const rows = items.map(updateRow);
  for (const row of list.querySelectorAll("li")) if (!rows.includes(row)) row.remove();

  $("#cart-count").textContent = String(items.reduce((sum, line) => sum + line.quantity, 0));
  $("#cart-total").textContent = money(total);
  $("#cart-empty").hidden = items.length > 0;
  $("#cart-footer").hidden = items.length === 0;
  $("#last-order").hidden = !order || items.length > 0;
  if (order)
    $("#last-order").textContent = `Order ${order.id} placed for ${money(order.total)}. Thank you!`;
  if (hadFocus && !document.activeElement?.matches("#cart-lines :enabled")) panel.focus();
}

/** @param {Line} line */
function updateRow(line) {
  const row = $(`[data-line="${line.id}"]`, list) ?? addRow(line);
  $(".quantity", row).textContent = String(line.quantity);
  $(".price", row).textContent = money(line.subtotal);
  $(".more", row).toggleAttribute("disabled", line.quantity >= MAX_QUANTITY);
  return row;
}

/** @param {Line} line */
function addRow({ id, name }) {
  const row = $(".line", fromTemplate("#line-template", { ".name": name }));
  row.dataset.line = id;
  drawProduct($(".art", row), id);
  for (const [label, step] of Object.entries({ fewer: -1, more: 1 })) {
    const button = $(`.${label}`, row);
    button.ariaLabel = `One ${label}: ${name}`;
    button.addEventListener("click", () => setQuantity(id, quantityOf(id) + step));
  }
  return list.appendChild(row);
}
