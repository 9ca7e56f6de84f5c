// Made-up reviews. On a real site strangers write these, so their tool marks them untrusted.

/** @type {Record<string, { stars: number, text: string }[]>} */
export const reviews = {
  "red-hat": [
    { stars: 5, text: "Warm on a frosty dawn, and it never itches." },
    { stars: 4, text: "A true, bright red. Runs a little snug at first." },
  ],
  binoculars: [
    { stars: 5, text: "I could read the leg bands on a plover at forty metres." },
    { stars: 4, text: "Lovely glass. The lens caps come loose too easily." },
  ],
  "rain-jacket": [
    { stars: 5, text: "Six hours of sideways rain and I stayed dry." },
    { stars: 4, text: "Roomy enough for two layers underneath." },
  ],
  "field-guide": [
    { stars: 5, text: "The side-by-side plates finally sorted out sandpipers for me." },
    { stars: 4, text: "Thorough, though heavy for a shirt pocket." },
  ],
  daypack: [
    { stars: 5, text: "Looks better after every trip." },
    { stars: 4, text: "Comfortable all day. I would like one more pocket." },
  ],
  "vacuum-flask": [
    { stars: 5, text: "Filled at five, still steaming at noon." },
    { stars: 5, text: "Has never leaked in my pack." },
  ],
  "ridge-tent": [
    { stars: 5, text: "Stood up to a gale on an open riverbed." },
    { stars: 3, text: "Cosy for two. Bring better pegs." },
  ],
  "spotting-scope": [
    { stars: 5, text: "Crisp right up to full zoom." },
    { stars: 4, text: "The tripod shivers in a strong wind." },
  ],
  "trail-boots": [
    { stars: 5, text: "No blisters, even on the first day." },
    { stars: 4, text: "Order half a size up for thick socks." },
  ],
  "sun-hat": [
    { stars: 4, text: "Stays on in a breeze." },
    { stars: 5, text: "Comes out of my pack without a crease." },
  ],
  "enamel-mug": [
    { stars: 5, text: "Cheerful and nearly indestructible." },
    { stars: 4, text: "The rim gets hot, so sip with care." },
  ],
  "storm-lantern": [
    { stars: 5, text: "One charge lasted a week of evenings." },
    { stars: 4, text: "A lovely glow, but slow to charge." },
  ],
};
