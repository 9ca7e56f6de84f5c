// Compares the live interfaces with webmcp-types. build.js supplies DECLARED_MEMBERS.

const INTERFACES = ["Document", "ModelContext", "Tool", "ToolActivatedEvent", "ToolCancelEvent"];

function liveKind(prototype, member) {
  if (!prototype) return "missing";
  const descriptor = Object.getOwnPropertyDescriptor(prototype, member);
  if (!descriptor) return liveKind(Object.getPrototypeOf(prototype), member);
  if (descriptor.get) return descriptor.set ? "writable" : "readonly";
  return typeof descriptor.value === "function" ? "method" : "data";
}

function differences(name) {
  const prototype = window[name]?.prototype;
  if (!prototype) return [`${name} is missing`];
  const declared = DECLARED_MEMBERS[name];
  // The package declares only its own addition to Document.
  const live = name === "Document" ? [] : Object.keys(prototype);
  return [...new Set([...Object.keys(declared), ...live])]
    .map((member) => [member, liveKind(prototype, member), declared[member] ?? "undeclared"])
    .filter(([, actual, expected]) => actual !== expected)
    .map(([member, actual, expected]) => `${name}.${member} is ${actual}, not ${expected}`);
}

document.modelContext.registerTool({
  name: "compare_interfaces",
  description: "Lists where the browser's interfaces differ from webmcp-types",
  execute: () => ({ checked: INTERFACES, differences: INTERFACES.flatMap(differences) }),
});
