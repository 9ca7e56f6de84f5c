// The search box, the grid of products and one product's details.

import { drawProduct } from "./art.js";
import { addToCart } from "./cart.js";
import { products, search } from "./catalog.js";
import { $, fromTemplate, highlight, money, toast } from "./dom.js";
import { offerRestockAlert } from "./restock-form.js";
import { reviews } from "./reviews.js";

/** @import { Product } from "./catalog.js" */

const searchBox = /** @type {HTMLInputElement} */ ($("#search"));
const categories = $("#categories");
const detail = $("#detail");

export function setUpCatalog() {
  for (const category of ["", ...new Set(products.map((product) => product.category))]) {
    const button = document.createElement("button");
    button.textContent = category || "All";
    button.value = category;
    button.addEventListener("click", () => showResults("", category));
    categories.append(button);
  }
  searchBox.addEventListener("input", () => showResults(searchBox.value));
  showResults("");
}

/**
 * Shows the products that match, and returns them.
 * @param {string} query
 */
export function showResults(query, category = "") {
  const found = search(query).filter((product) => !category || product.category === category);
  const count = `${found.length} ${found.length === 1 ? "product" : "products"}`;
  searchBox.value = query;
  for (const button of categories.querySelectorAll("button")) {
    button.ariaPressed = String(button.value === category);
  }
  $("#summary").textContent = query ? `${count} for “${query}”` : count;
  $("#products").replaceChildren(...found.map(card));
  showDetail(false);
  scrollTo(0, 0);
  return found;
}

/** @param {Product} product */
export function showProduct(product) {
  const view = productView("#detail-template", product, { ".description": product.description });
  $(".reviews", view).append(...reviews[product.id].map(reviewView));
  $(".close", view).addEventListener("click", () => {
    showDetail(false);
    ($(`[data-product="${product.id}"] .name`) ?? searchBox).focus();
  });
  detail.replaceChildren(view);
  showDetail(true);
  highlight(detail);
}

/** @param {boolean} shown */
function showDetail(shown) {
  detail.hidden = !shown;
  $("#hero").hidden = shown;
}

/** @param {Product} product */
function card(product) {
  const view = $(".card", productView("#card-template", product, { ".tagline": product.tagline }));
  view.dataset.product = product.id;
  view.classList.toggle("sold-out", !product.inStock);
  $(".name", view).addEventListener("click", () => {
    showProduct(product);
    detail.focus();
  });
  return view;
}

/**
 * What a card and the details have in common.
 * @param {string} template
 * @param {Product} product
 * @param {Record<string, string>} texts
 */
function productView(template, { id, name, price, inStock }, texts) {
  const action = inStock ? "Add to cart" : "Notify me";
  const view = fromTemplate(template, {
    ".name": name,
    ".price": money(price),
    ".buy": action,
    ...texts,
  });
  drawProduct($(".art", view), id);
  $(".buy", view).ariaLabel = `${action}: ${name}`;
  $(".buy", view).addEventListener("click", () => {
    if (!inStock) return offerRestockAlert(id);
    try {
      addToCart(id);
      toast(`${name} is in your cart`);
    } catch (error) {
      toast(/** @type {Error} */ (error).message);
    }
  });
  return view;
}

/** @param {{ stars: number, text: string }} review */
function reviewView({ stars, text }) {
  const view = fromTemplate("#review-template", {
    ".stars": "★".repeat(stars).padEnd(5, "☆"),
    q: text,
  });
  $(".stars", view).ariaLabel = `${stars} out of 5`;
  return view;
}
