import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Body, Expression } from "@tfwalk/hcl/syntax/ast";
import { placeOfMissing } from "./body-errors";
import { contentOf } from "./content";
import { isLone, type ValuePath } from "./parts";
import type { BlockSchema } from "./schema";

/** Where a provider's diagnostic about `path` belongs: as deep in the body as the path can be followed for certain. */
export function placeOfPath(body: Body, schema: BlockSchema, path: ValuePath): Range {
  const [name, key] = path;
  const { attributes, groups } = contentOf(body, schema);
  const attribute = attributes.get(String(name));
  if (attribute !== undefined) {
    const { expression } = attribute.syntax;
    return (path.length === 2 && key !== undefined ? itemOf(expression, key) : expression).range;
  }
  const group = groups.get(String(name));
  // A dynamic block shifts the indexes of those after it.
  if (group === undefined || group.blocks.some(({ dynamic }) => dynamic !== undefined)) return placeOfMissing(body);
  const { nested, blocks } = group;
  const block = isLone(nested)
    ? blocks[0]
    : blocks.find(({ syntax }, index) => (nested.nesting === "map" ? syntax.labels[0] : index) === key);
  const rest = path.slice(isLone(nested) ? 1 : 2);
  return block === undefined || rest.length === 0
    ? placeOfMissing(body)
    : placeOfPath(block.syntax.body, nested.schema, rest);
}

function itemOf(expression: Expression, key: string | number): Expression {
  if (expression.kind === "tuple") return (typeof key === "number" ? expression.items[key] : undefined) ?? expression;
  if (expression.kind !== "object") return expression;
  return expression.items.find((item) => item.key.kind === "string" && item.key.value === key)?.value ?? expression;
}
