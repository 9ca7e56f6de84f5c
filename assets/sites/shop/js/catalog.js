// What the shop sells, and how to look it up.

/**
 * @typedef {object} Product
 * @property {string} id
 * @property {string} name
 * @property {string} category
 * @property {number} price In whole US dollars.
 * @property {boolean} inStock
 * @property {string} tagline
 * @property {string} description
 * @property {string} keywords More words to find it by.
 */

/** @type {Product[]} */
export const products = [
  {
    id: "red-hat",
    name: "Red hat",
    category: "Clothing",
    price: 28,
    inStock: true,
    tagline: "Ribbed merino beanie",
    description:
      "A double-cuffed merino beanie that stays warm when damp. Your friends will spot you across a riverbed.",
    keywords: "wool winter knit warm cap",
  },
  {
    id: "binoculars",
    name: "Binoculars",
    category: "Birding",
    price: 240,
    inStock: true,
    tagline: "8×42, fully waterproof",
    description:
      "Bright, wide and sharp to the edge, with a 2 m close focus. Sealed against rain and fog; 640 g.",
    keywords: "green bird watching",
  },
  {
    id: "rain-jacket",
    name: "Rain jacket",
    category: "Clothing",
    price: 165,
    inStock: true,
    tagline: "Quiet three-layer shell",
    description:
      "A seam-taped shell in a fabric that does not rustle, with pockets sized for a field guide.",
    keywords: "yellow waterproof coat raincoat",
  },
  {
    id: "field-guide",
    name: "Field guide",
    category: "Birding",
    price: 32,
    inStock: true,
    tagline: "Birds of river and shore",
    description:
      "Plates, calls and range maps for 180 waders and seabirds, on paper that survives a dunking.",
    keywords: "book bird watching",
  },
  {
    id: "daypack",
    name: "Daypack",
    category: "Camp",
    price: 95,
    inStock: true,
    tagline: "22 litres, waxed canvas",
    description:
      "Room for lunch, layers and a scope, with a padded back and a flap that sheds rain.",
    keywords: "orange bag backpack rucksack hiking",
  },
  {
    id: "vacuum-flask",
    name: "Vacuum flask",
    category: "Camp",
    price: 36,
    inStock: true,
    tagline: "Hot for twelve hours",
    description: "750 ml of double-walled steel. The lid is a cup, and it opens without a squeak.",
    keywords: "blue bottle thermos tea coffee drink",
  },
  {
    id: "ridge-tent",
    name: "Ridge tent",
    category: "Camp",
    price: 320,
    inStock: true,
    tagline: "Sleeps two, weighs 1.9 kg",
    description: "A three-season tent that pitches in five minutes and holds firm on shingle.",
    keywords: "green shelter hiking",
  },
  {
    id: "spotting-scope",
    name: "Spotting scope",
    category: "Birding",
    price: 480,
    inStock: false,
    tagline: "20–60× zoom, with tripod",
    description: "An angled 80 mm scope for distant mudflats, on a light and steady tripod.",
    keywords: "telescope bird watching",
  },
  {
    id: "trail-boots",
    name: "Trail boots",
    category: "Clothing",
    price: 180,
    inStock: true,
    tagline: "Waterproof leather",
    description: "Resoleable leather boots with a deep tread for wet stones and river crossings.",
    keywords: "brown shoes hiking walking",
  },
  {
    id: "sun-hat",
    name: "Sun hat",
    category: "Clothing",
    price: 34,
    inStock: true,
    tagline: "Wide brim, packs flat",
    description: "Washed cotton with a dark underbrim to cut the glare off the water.",
    keywords: "khaki summer cap",
  },
  {
    id: "enamel-mug",
    name: "Enamel mug",
    category: "Camp",
    price: 14,
    inStock: true,
    tagline: "For tea with a view",
    description: "350 ml of enamelled steel that can sit straight on the stove.",
    keywords: "white cup coffee drink",
  },
  {
    id: "storm-lantern",
    name: "Storm lantern",
    category: "Camp",
    price: 48,
    inStock: false,
    tagline: "Warm light for 60 hours",
    description:
      "A rechargeable lantern with a dim amber mode that leaves night birds undisturbed.",
    keywords: "lamp torch",
  },
];

/** @param {string} id */
export function getProduct(id) {
  const product = products.find((candidate) => candidate.id === id);
  if (!product) throw new Error(`No product has the id "${id}". Search to find valid ids.`);
  return product;
}

/**
 * The products that match the most words of the query; all of them if it has none.
 * @param {string} query
 */
export function search(query) {
  const wanted = words(query).map((word) => word.replace(/(?<=...)s$/, ""));
  const scores = products.map(({ name, category, tagline, keywords }) => {
    const known = words(`${name} ${category} ${tagline} ${keywords}`);
    return wanted.filter((start) => known.some((word) => word.startsWith(start))).length;
  });
  const best = Math.max(...scores);
  return wanted.length && !best ? [] : products.filter((_, index) => scores[index] === best);
}

/** @param {string} text */
function words(text) {
  const all = text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  return all.filter((word) => !["and", "for", "the", "with"].includes(word));
}
