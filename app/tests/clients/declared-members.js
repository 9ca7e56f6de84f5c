import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import ts from "typescript";

/** What webmcp-types declares, as `{interface: {member: "method" | "readonly" | "writable"}}`. */
export function declaredMembers() {
  const path = createRequire(import.meta.url).resolve("webmcp-types/index.d.ts");
  const source = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest);
  const interfaces = {};
  ts.forEachChild(source, function visit(node) {
    if (!ts.isInterfaceDeclaration(node)) return ts.forEachChild(node, visit);
    const members = node.members.map((member) => [member.name.text, kindOf(member)]);
    interfaces[node.name.text] = Object.fromEntries(members);
  });
  return interfaces;
}

function kindOf(member) {
  if (ts.isMethodSignature(member)) return "method";
  return ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Readonly ? "readonly" : "writable";
}
