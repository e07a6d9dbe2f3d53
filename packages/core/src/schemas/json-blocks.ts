import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Attribute, Block, Expression, ObjectExpression } from "@tfwalk/hcl/syntax/ast";

export function isJson(range: Range): boolean {
  return range.filename.endsWith(".json");
}

/** JSON cannot tell nested blocks from an argument without the schema, so the parser has read them as an argument. */
export function blocksFromJson(
  { name: type, expression }: Attribute,
  isLabelled: boolean,
  diagnostics: Diagnostic[],
): Block[] {
  const blocksIn = (value: Expression, labels: readonly string[]): Block[] =>
    objectsIn(value, type, diagnostics).map((object) => ({
      type,
      labels,
      body: { attributes: membersOf(object), blocks: [], range: object.range },
      range: value.range,
    }));
  if (!isLabelled) return blocksIn(expression, []);
  return objectsIn(expression, type, diagnostics)
    .flatMap(membersOf)
    .flatMap((member) => blocksIn(member.expression, [member.name]));
}

function objectsIn(value: Expression, type: string, diagnostics: Diagnostic[]): ObjectExpression[] {
  return (value.kind === "tuple" ? value.items : [value]).flatMap((item) => {
    if (item.kind === "object") return [item];
    if (item.kind !== "null") {
      const detail = `Expected an object with the arguments of the ${type} block, or an array of them.`;
      diagnostics.push(error("Incorrect JSON value type", detail, item.range));
    }
    return [];
  });
}

function membersOf({ items }: ObjectExpression): Attribute[] {
  return items
    .map(({ key, value }) => ({
      // The name of an argument is never a template.
      name: key.kind === "string" ? key.value : key.range.text.slice(1, -1),
      expression: value,
      range: key.range.through(value.range),
    }))
    .filter(({ name }) => name !== "//");
}
