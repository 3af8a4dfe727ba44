import assert from "node:assert/strict";
import { parseSync } from "vite";

/** The entries of a declaration file. Types are followed, so one that is not exported may change its name. */
export function typescriptEntries(source) {
  const { program, errors } = parseSync("dombridge.d.ts", source);
  assert.deepEqual(errors, []);
  const declared = new Map(program.body.filter(({ id }) => id).map((node) => [node.id.name, node]));
  const textOf = (node) => source.slice(node.start, node.end);
  const entries = {};

  /** What a type may be: each choice has a `name`, and may have `members`, `parts` or a `call`. */
  function choices(node, within) {
    const named = (name, parameters = []) => {
      if (within.includes(name)) return [{ name }];
      if (!declared.has(name)) return [{ name, parts: parameters, within }];
      return choices(declared.get(name), [...within, name]);
    };
    const object = (members, bases = []) => {
      const own = members.map((member) => ({ member, within }));
      return [{ name: "object", members: [...bases.flatMap(({ members = [] }) => members), ...own] }];
    };
    switch (node.type) {
      case "TSTypeAnnotation":
      case "TSParenthesizedType":
      case "TSTypeAliasDeclaration":
      case "TSTypeOperator":
        return choices(node.typeAnnotation, within);
      case "TSTypeReference":
        return named(textOf(node.typeName), node.typeArguments?.params);
      case "TSArrayType":
        return named("Array", [node.elementType]);
      case "TSUnionType":
        return node.types.flatMap((type) => choices(type, within));
      case "TSIntersectionType":
        return object(
          [],
          node.types.flatMap((type) => choices(type, within)),
        );
      case "TSTypeLiteral":
        return object(node.members);
      case "TSInterfaceDeclaration":
        return object(
          node.body.body,
          node.extends.flatMap(({ expression }) => named(expression.name)),
        );
      case "ClassDeclaration":
        return object(node.body.body);
      case "TSDeclareFunction":
      case "TSEmptyBodyFunctionExpression":
      case "TSFunctionType":
      case "TSMethodSignature":
        return [{ name: "function", call: node, within }];
      default:
        return [{ name: textOf(node) }];
    }
  }

  function add(path, all, facts) {
    entries[path] = { types: [...new Set(all.map(({ name }) => name))], ...facts };
    for (const { parts = [], call, within } of all) {
      for (const [index, part] of parts.entries()) add(`${path} <${index}>`, choices(part, within));
      for (const [position, parameter] of call?.params.entries() ?? []) {
        // A caller cannot name an argument, so its position is its name.
        const required = (parameter.type === "Identifier" && !parameter.optional) || undefined;
        add(`${path} (${position})`, choices(parameter.typeAnnotation, within), { required });
      }
      if (call?.returnType) add(`${path} ->`, choices(call.returnType, within));
    }
    const objects = all.filter(({ members }) => members);
    for (const { members } of objects) {
      for (const { member, within } of members) addMember(path, member, within, objects);
    }
  }

  function addMember(parent, member, within, objects) {
    if (!member.key || member.key.type === "PrivateIdentifier" || member.kind === "set") return;
    const path = `${parent} ${textOf(member.key)}`;
    const type = member.kind === "get" ? (member.value ?? member).returnType : member.typeAnnotation;
    const all = choices(type ?? member.value ?? member, within);
    if (!path.includes("(")) return add(path, member.optional ? [...all, { name: "undefined" }] : all);
    const needsIt = ({ members }) =>
      members.some(({ member: { key, optional } }) => key && !optional && textOf(key) === textOf(member.key));
    add(path, all, { required: objects.every(needsIt) || undefined });
  }

  for (const node of program.body) {
    for (const { local, exported } of node.specifiers ?? [])
      add(exported.name, choices(declared.get(local.name), [local.name]));
    for (const global of node.type === "TSModuleDeclaration" ? node.body.body : [])
      add(global.id.name, choices(global, []));
  }
  return entries;
}
