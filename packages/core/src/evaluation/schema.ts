import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { nullValue, objectValue, tupleValue, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import type { BlockNesting, BlockSchema } from "../providers/provider";
import type { BlockGroup, EvaluatedBody } from "./body";
import { convertOrExplain } from "./conversion";

export const EMPTY_BODY: EvaluatedBody = { attributes: new Map(), blocks: new Map() };

/** Checks a body against a provider's schema, and gives the object that the provider expects. */
export function fitToSchema(
  body: EvaluatedBody,
  schema: BlockSchema,
  header: Range | undefined,
  diagnostics: Diagnostic[],
): MappingValue {
  reportUnsupported(body, schema, diagnostics);
  const entries = new Map<string, Value>();
  for (const [name, { type, required }] of schema.attributes) {
    const written = body.attributes.get(name);
    const value = written === undefined ? nullValue(type) : convertOrExplain(written.value, type);
    if (typeof value === "string") {
      const detail = `${name} has the wrong type: ${value}`;
      diagnostics.push(error("Incorrect attribute value type", detail, written?.syntax.expression.range));
      continue;
    }
    if (required === true && value.kind === "null") {
      diagnostics.push(error("Missing required argument", `Set ${name} in this block.`, header));
    }
    entries.set(name, value);
  }
  for (const [type, nested] of schema.blocks) {
    // JSON cannot tell a block from an argument without the schema, so there a block was read as an argument.
    const asArgument = body.attributes.get(type);
    const group = asArgument === undefined ? body.blocks.get(type) : groupFromArgument(asArgument, nested.nesting);
    entries.set(type, fitGroup(group, nested.nesting, nested.schema, diagnostics));
  }
  return objectValue(entries);
}

function reportUnsupported(body: EvaluatedBody, schema: BlockSchema, diagnostics: Diagnostic[]): void {
  for (const [name, { syntax }] of body.attributes) {
    if (schema.attributes.has(name) || (schema.blocks.has(name) && syntax.range.filename.endsWith(".json"))) continue;
    const advice = schema.blocks.has(name)
      ? " Write it as a block, with no =."
      : didYouMean(name, schema.attributes.keys());
    diagnostics.push(
      error("Unsupported argument", `This block takes no argument named ${name}.${advice}`, syntax.range),
    );
  }
  for (const [type, { range }] of body.blocks) {
    if (schema.blocks.has(type)) continue;
    const advice = schema.attributes.has(type)
      ? " Write it as an argument, with =."
      : didYouMean(type, schema.blocks.keys());
    diagnostics.push(error("Unsupported block type", `This block takes no ${type} block.${advice}`, range));
  }
}

function fitGroup(
  group: BlockGroup | undefined,
  nesting: BlockNesting,
  schema: BlockSchema,
  diagnostics: Diagnostic[],
): Value {
  if (group?.unknown !== undefined) return group.unknown;
  const bodies = group?.bodies ?? [];
  const fit = (body: EvaluatedBody): Value => fitToSchema(body, schema, group?.range, diagnostics);
  switch (nesting) {
    case "list":
    case "set":
      return tupleValue(bodies.map(fit));
    case "map":
      return objectValue(new Map(bodies.map((body) => [body.labels[0] ?? "", fit(body)])));
    case "single":
    case "group":
      if (bodies.length > 1)
        diagnostics.push(error("Duplicate block", "Only one such block is allowed.", group?.range));
      return bodies[0] === undefined && nesting === "single" ? nullValue() : fit(bodies[0] ?? EMPTY_BODY);
  }
}

type Argument = NonNullable<ReturnType<EvaluatedBody["attributes"]["get"]>>;

function groupFromArgument({ value, syntax }: Argument, nesting: BlockNesting): BlockGroup {
  const bodyOf = (object: Value, labels: readonly string[]): BlockGroup["bodies"][number] => {
    const entries = object.kind === "object" ? object.entries : [];
    const attributes = new Map(Array.from(entries, ([name, part]) => [name, { value: part, syntax }]));
    return { attributes, blocks: EMPTY_BODY.blocks, labels };
  };
  if (nesting === "map" && value.kind === "object") {
    return { range: syntax.range, bodies: Array.from(value.entries, ([label, object]) => bodyOf(object, [label])) };
  }
  const objects = value.kind === "tuple" ? value.items : [value];
  return { range: syntax.range, bodies: objects.map((object) => bodyOf(object, [])) };
}
