import { error, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { AccessError, getAttribute, getIndex } from "@tfwalk/hcl/eval/access";
import type { Literal, StaticStep, Traversal } from "@tfwalk/hcl/syntax/ast";
import { parseNumber } from "@tfwalk/hcl/values/number";
import { withoutOptional } from "@tfwalk/hcl/values/type-measure";
import { boolValue, nullValue, numberValue, stringValue, unknownValue, type Value } from "@tfwalk/hcl/values/value";
import { isLone } from "./parts";
import { isReadOnly, type BlockSchema, type NestedSchema } from "./schema";

/**
 * Checks the steps of a reference to a resource. `consumed` counts those that spell its type and name. OpenTofu does this
 * before it evaluates, so `try` catches none of the errors.
 */
export function checkReference(schema: BlockSchema, { steps, range }: Traversal, consumed: number): Diagnostic[] {
  const rest = steps.slice(steps[consumed]?.kind === "index" ? consumed + 1 : consumed);
  if (rest[0]?.kind === "attribute" && rest[0].name === "count") {
    const detail = "A resource has no count attribute. Use length() on the resource instead.";
    return [{ ...error("Invalid resource count attribute", detail, range), uncatchable: true }];
  }
  return checkSteps(schema, rest).map((one) => (one.severity === "error" ? { ...one, uncatchable: true } : one));
}

/** Checks the entries of `ignore_changes`. `header` is the resource's. */
export function checkIgnoredPaths(schema: BlockSchema, paths: readonly Traversal[], header: Range): Diagnostic[] {
  return paths.flatMap(({ name, steps, range }) => {
    const diagnostics = checkSteps(schema, [{ kind: "attribute", name, range }, ...steps]);
    const attribute = steps.length === 0 ? schema.attributes.get(name) : undefined;
    if (attribute === undefined || !isReadOnly(attribute)) return diagnostics;
    const detail = `Only the provider sets ${name}, so there is no written value to ignore. Remove it from ignore_changes.`;
    return [...diagnostics, warning("Redundant ignore_changes element", detail, header)];
  });
}

function checkSteps(schema: BlockSchema, [step, ...rest]: readonly StaticStep[]): Diagnostic[] {
  if (step === undefined) return [];
  if (step.kind === "index") {
    return [error("Invalid index operation", "This is an object, so name its attribute with a dot.", step.range)];
  }
  const { name, range } = step;
  const [attribute, nested] = [schema.attributes.get(name), schema.blocks.get(name)];
  if (nested !== undefined) return checkBlockSteps(name, nested, rest);
  if (attribute === undefined) {
    const advice = didYouMean(name, [...schema.attributes.keys(), ...schema.blocks.keys()]);
    return [error("Unsupported attribute", `This object has no attribute or block named ${name}.${advice}`, range)];
  }
  const diagnostics = checkValueSteps(unknownValue(withoutOptional(attribute.type), undefined), rest);
  if (attribute.deprecated !== true) return diagnostics;
  const detail = `Its provider has deprecated ${name}. The provider's documentation says what to use instead.`;
  return [warning("Deprecated attribute", detail, range), ...diagnostics];
}

function checkBlockSteps(name: string, nested: NestedSchema, steps: readonly StaticStep[]): Diagnostic[] {
  const [step] = steps;
  if (step === undefined || isLone(nested)) return checkSteps(nested.schema, steps);
  if (nested.nesting === "set") {
    const detail = `The ${name} blocks make a set, whose items have no index. Use a for expression, or one().`;
    return [error("Cannot index a set value", detail, step.range)];
  }
  if (nested.nesting === "list" && step.kind !== "index") {
    return [error("Invalid operation", `The ${name} blocks make a list, so pick one: ${name}[0].`, step.range)];
  }
  return checkSteps(nested.schema, steps.slice(1));
}

function checkValueSteps(start: Value, steps: readonly StaticStep[]): Diagnostic[] {
  let value = start;
  for (const step of steps) {
    try {
      value = step.kind === "attribute" ? getAttribute(value, step.name) : getIndex(value, valueOf(step.key));
    } catch (thrown) {
      if (thrown instanceof AccessError) return [error(thrown.summary, thrown.message, step.range)];
      throw thrown;
    }
  }
  return [];
}

function valueOf(key: Literal): Value {
  if (key.kind === "number") return numberValue(parseNumber(key.digits) ?? 0);
  if (key.kind === "null") return nullValue();
  return key.kind === "string" ? stringValue(key.value) : boolValue(key.value);
}
