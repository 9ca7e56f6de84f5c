// The shop's WebMCP tools. Each does what a button does, and shows it on the page.

import { addToCart, getCart, MAX_QUANTITY, placeOrder, removeFromCart, watchCart } from "./cart.js";
import { showProduct, showResults } from "./catalog-view.js";
import { getProduct } from "./catalog.js";
import { $, highlight, toast } from "./dom.js";
import { reviews } from "./reviews.js";

const noInput = { type: "object", properties: {}, additionalProperties: false };

const productInput = /** @type {const} */ ({
  type: "object",
  properties: { id: { type: "string", description: "A product id from search_products" } },
  required: ["id"],
  additionalProperties: false,
});

/** @param {WebMCP.ModelContext} modelContext */
export function registerTools(modelContext) {
  modelContext.registerTool({
    name: "search_products",
    title: "Search products",
    description: "Search the shop. Gives ids and prices in US dollars.",
    inputSchema: {
      type: "object",
      properties: { query: { type: "string", description: "Keywords, or empty for everything" } },
      required: ["query"],
      additionalProperties: false,
    },
    annotations: { readOnlyHint: true },
    execute: ({ query }) => ({
      products: showResults(query).map(({ id, name, price, inStock }) => ({
        id,
        name,
        price,
        inStock,
      })),
    }),
  });

  modelContext.registerTool({
    name: "get_product",
    title: "Get product",
    description: "Get the details of one product.",
    inputSchema: productInput,
    annotations: { readOnlyHint: true },
    execute({ id }) {
      const product = getProduct(id);
      showProduct(product);
      const { name, price, inStock, description } = product;
      return { id, name, price, inStock, description };
    },
  });

  modelContext.registerTool({
    name: "get_reviews",
    title: "Get reviews",
    description: "Read what customers wrote about one product.",
    inputSchema: productInput,
    annotations: { readOnlyHint: true, untrustedContentHint: true },
    execute({ id }) {
      showProduct(getProduct(id));
      return { reviews: reviews[id] };
    },
  });

  modelContext.registerTool({
    name: "add_to_cart",
    title: "Add to cart",
    description: "Put a product in the cart.",
    inputSchema: {
      ...productInput,
      properties: {
        ...productInput.properties,
        quantity: {
          type: "integer",
          description: "How many to add",
          minimum: 1,
          maximum: MAX_QUANTITY,
          default: 1,
        },
      },
    },
    execute({ id, quantity }) {
      addToCart(id, quantity);
      return showCart();
    },
  });

  modelContext.registerTool({
    name: "remove_from_cart",
    title: "Remove from cart",
    description: "Take a product out of the cart.",
    inputSchema: productInput,
    execute({ id }) {
      removeFromCart(id);
      return showCart();
    },
  });

  modelContext.registerTool({
    name: "get_cart",
    title: "Get cart",
    description: "List the cart's items and total, and the orders placed so far.",
    inputSchema: noInput,
    annotations: { readOnlyHint: true },
    execute: () => ({ ...showCart(), orders: getCart().orders }),
  });

  offerCheckout(modelContext);
  modelContext.addEventListener("toolactivated", ({ toolName }) =>
    toast(`Agent called ${toolName}`),
  );
}

/**
 * Keeps `checkout` registered while the cart has items. Aborting its signal removes a tool.
 * @param {WebMCP.ModelContext} modelContext
 */
function offerCheckout(modelContext) {
  const checkout = {
    name: "checkout",
    title: "Check out",
    description: "Buy everything in the cart.",
    inputSchema: noInput,
    annotations: { consequentialHint: true },
    execute() {
      const order = placeOrder();
      showCart();
      return { order };
    },
  };

  /** @type {AbortController | undefined} */
  let registration;
  watchCart(() => {
    if (getCart().items.length === 0) {
      registration?.abort();
      registration = undefined;
    } else if (!registration) {
      registration = new AbortController();
      modelContext.registerTool(checkout, { signal: registration.signal });
    }
  });
}

function showCart() {
  highlight($("#cart"));
  const { items, total } = getCart();
  return { items, total };
}
