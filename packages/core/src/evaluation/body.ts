import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { limitExceeded } from "@tfwalk/hcl/limits";
import type { Attribute, Block, Body } from "@tfwalk/hcl/syntax/ast";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { describeType } from "@tfwalk/hcl/values/type-text";
import { objectValue, tupleValue, unknownValue, type Value } from "@tfwalk/hcl/values/value";
import { entriesOf } from "./entries";
import type { InstanceScope } from "./instance-scope";

/** A body as it is written, with no schema to go by. */
export interface EvaluatedBody {
  readonly attributes: ReadonlyMap<string, { readonly value: Value; readonly syntax: Attribute }>;
  readonly blocks: ReadonlyMap<string, BlockGroup>;
}

/** The nested blocks of one type, with `dynamic` blocks expanded. */
export interface BlockGroup {
  readonly range: Range;
  readonly bodies: (EvaluatedBody & { readonly labels: readonly string[] })[];
  /** Set where the collection of a `dynamic` block is unknown, so that `bodies` is not all. */
  unknown?: Value;
}

export function evaluateBody(body: Body, scope: InstanceScope): { body: EvaluatedBody; diagnostics: Diagnostic[] } {
  const evaluator = new BodyEvaluator();
  return { body: evaluator.body(body, scope), diagnostics: evaluator.diagnostics };
}

/** An object of the arguments, and of a tuple for each type of nested block. */
export function bodyValue({ attributes, blocks }: EvaluatedBody): Value {
  const entries = new Map<string, Value>();
  for (const [name, { value }] of attributes) entries.set(name, value);
  for (const [type, { bodies, unknown }] of blocks) entries.set(type, unknown ?? tupleValue(bodies.map(bodyValue)));
  return objectValue(entries);
}

const NO_BLOCKS: ReadonlyMap<string, BlockGroup> = new Map();
/** What a generated block costs against the `steps` limit, which keeps nested `dynamic` blocks within memory. */
const STEPS_PER_BLOCK = 100;

class BodyEvaluator {
  readonly diagnostics: Diagnostic[] = [];
  #steps = 0;

  body(body: Body, scope: InstanceScope): EvaluatedBody {
    const attributes = new Map<string, { value: Value; syntax: Attribute }>();
    for (const syntax of body.attributes) attributes.set(syntax.name, { value: this.#value(syntax, scope), syntax });
    if (body.blocks.length === 0) return { attributes, blocks: NO_BLOCKS };

    const blocks = new Map<string, BlockGroup>();
    for (const block of body.blocks) {
      const type = block.type === "dynamic" ? (block.labels[0] ?? block.type) : block.type;
      const group = blocks.get(type) ?? { range: block.range, bodies: [] };
      blocks.set(type, group);
      if (block.type === "dynamic") this.#expand(block, type, group, scope);
      else group.bodies.push({ ...this.body(block.body, scope), labels: block.labels });
    }
    return { attributes, blocks };
  }

  #value(attribute: Attribute, scope: InstanceScope): Value {
    const { value, diagnostics } = scope.evaluateArgument(attribute);
    for (const diagnostic of diagnostics) this.diagnostics.push(diagnostic);
    return value;
  }

  #expand(block: Block, type: string, group: BlockGroup, scope: InstanceScope): void {
    const parts = dynamicParts(block, type);
    if ("severity" in parts) {
      this.diagnostics.push(parts);
      return;
    }
    const within = (iterator: Value): InstanceScope =>
      scope.with({ iterators: new Map(scope.names.iterators).set(parts.iterator, iterator) });
    const collection = this.#value(parts.forEach, scope);
    if (collection.kind === "unknown" || (collection.kind === "set" && !collection.whollyKnown)) {
      group.unknown = withMarks(unknownValue(dynamicType, collection.origin), collection.marks);
      return;
    }
    for (const [key, value] of this.#entries(collection, parts.forEach, scope)) {
      if (hasErrors(this.diagnostics)) return;
      const iterator = objectValue(
        new Map([
          ["key", key],
          ["value", value],
        ]),
      );
      const inner = within(withMarks(iterator, collection.marks));
      const labels = parts.labels === undefined ? [] : labelsOf(this.#value(parts.labels, inner));
      group.bodies.push({ ...this.body(parts.content, inner), labels });
    }
  }

  #entries(collection: Value, { expression }: Attribute, scope: InstanceScope): readonly (readonly [Value, Value])[] {
    const entries = entriesOf(collection);
    const { steps } = scope.environment.limits;
    if (entries === undefined) {
      const given = collection.kind === "null" ? "null" : describeType(collection.type);
      const detail = `A dynamic block repeats over a list, set or map, not ${given}.`;
      this.diagnostics.push(error("Invalid dynamic for_each value", detail, expression.range));
    } else if ((this.#steps += entries.length * STEPS_PER_BLOCK) > steps) {
      this.diagnostics.push(limitExceeded("steps", steps, "Generating these blocks").at(expression.range));
    }
    return entries ?? [];
  }
}

interface DynamicParts {
  readonly forEach: Attribute;
  readonly labels: Attribute | undefined;
  readonly iterator: string;
  readonly content: Body;
}

function dynamicParts({ body, range }: Block, type: string): DynamicParts | Diagnostic {
  const find = (name: string): Attribute | undefined => body.attributes.find((attribute) => attribute.name === name);
  const [forEach, iterator] = [find("for_each"), find("iterator")?.expression];
  const content = body.blocks.find((block) => block.type === "content");
  const stray = body.attributes.find(({ name }) => !["for_each", "iterator", "labels"].includes(name));
  if (stray !== undefined) {
    return error("Unsupported argument", `Move ${stray.name} into the content block.`, stray.range);
  }
  if (forEach === undefined) return error("Missing required argument", "A dynamic block needs for_each.", range);
  if (content === undefined) {
    return error("Missing dynamic content block", "Add a content block with the body to repeat.", range);
  }
  if (iterator !== undefined && (iterator.kind !== "traversal" || iterator.steps.length > 0)) {
    return error("Invalid dynamic iterator name", "iterator must be one bare name.", iterator.range);
  }
  return { forEach, labels: find("labels"), iterator: iterator?.name ?? type, content: content.body };
}

function labelsOf(labels: Value): string[] {
  return (entriesOf(labels) ?? []).flatMap(([, label]) => (label.kind === "string" ? [label.value] : []));
}
