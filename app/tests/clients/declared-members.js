import { fileURLToPath } from "node:url";
import { isInterfaceDeclaration, ModifierFlags, SyntaxKind } from "typescript/ast";
import { API } from "typescript/sync";

/** What webmcp-types declares, as `{interface: {member: "method" | "readonly" | "writable"}}`. */
export function declaredMembers() {
  const path = fileURLToPath(import.meta.resolve("webmcp-types/index.d.ts"));
  using compiler = new API();
  using parsed = compiler.createSourceFileFromFile(path);
  const interfaces = {};
  parsed.sourceFile.forEachChild(function visit(node) {
    if (!isInterfaceDeclaration(node)) return node.forEachChild(visit);
    const members = Array.from(node.members, (member) => [member.name.text, kindOf(member)]);
    interfaces[node.name.text] = Object.fromEntries(members);
  });
  return interfaces;
}

function kindOf({ kind, modifierFlags }) {
  if (kind === SyntaxKind.MethodSignature) return "method";
  return modifierFlags & ModifierFlags.Readonly ? "readonly" : "writable";
}
