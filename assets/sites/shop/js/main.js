import { setUpCart } from "./cart-view.js";
import { setUpCatalog } from "./catalog-view.js";
import { setUpRestockForm } from "./restock-form.js";
import { registerTools } from "./tools.js";

setUpCatalog();
setUpCart();
setUpRestockForm();

// Without WebMCP, this is still an ordinary shop.
if (document.modelContext) registerTools(document.modelContext);
