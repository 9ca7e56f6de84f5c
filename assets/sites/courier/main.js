// A courier's widget for shops to embed. Its tool belongs to the courier's origin, not the shop's.

const workingDays = new Map([
  ["city", { min: 1, max: 2 }],
  ["rural", { min: 3, max: 5 }],
  ["overseas", { min: 7, max: 12 }],
]);
const destinations = [...workingDays.keys()];

const select = /** @type {HTMLSelectElement} */ (document.querySelector("select"));
const output = /** @type {HTMLOutputElement} */ (document.querySelector("output"));

/** @param {string} destination */
function showEstimate(destination) {
  const days = workingDays.get(destination);
  if (!days) throw new Error(`The destination must be one of: ${destinations.join(", ")}.`);
  select.value = destination;
  output.value = `Arrives in ${days.min}–${days.max} working days`;
  return { destination, workingDays: days };
}

select.addEventListener("change", () => showEstimate(select.value));
showEstimate(select.value);

document.modelContext?.registerTool({
  name: "estimate_delivery",
  title: "Estimate delivery",
  description: "Estimate how many working days a delivery takes.",
  inputSchema: {
    type: "object",
    properties: {
      destination: { type: "string", description: "Where the parcel goes", enum: destinations },
    },
    required: ["destination"],
    additionalProperties: false,
  },
  annotations: { readOnlyHint: true },
  execute({ destination }) {
    const estimate = showEstimate(destination);
    output.animate({ color: ["var(--brand)", "var(--text)"] }, 1500);
    return estimate;
  },
});
