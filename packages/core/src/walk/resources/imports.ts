import { error, hasErrors, warning, withCode, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { isInexact } from "@tfwalk/hcl/values/inexact";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { DECLARED_SECRET, SECRET } from "@tfwalk/hcl/values/marks";
import { isInteger, toDouble } from "@tfwalk/hcl/values/number";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { stringType } from "@tfwalk/hcl/values/type";
import type { Value } from "@tfwalk/hcl/values/value";
import { formatInstance, type InstanceAddress, type InstanceKey } from "../../addresses/instance";
import type { Import } from "../../config/model";
import { convertOrExplain } from "../../evaluation/conversion";
import { entriesOf } from "../../evaluation/entries";
import type { InstanceScope } from "../../evaluation/instance-scope";
import { describeOrigin, offlineOrigin } from "../../evaluation/unknowns";

export interface ImportTarget {
  readonly address: InstanceAddress;
  /** Undefined where it is an offline unknown, or the block gives an `identity`. */
  readonly id: string | undefined;
  readonly range: Range;
}

/** Evaluates the `import` blocks of one resource, each in every instance of the module that holds it. */
export class ImportTargets {
  /** By printed address. */
  readonly targets = new Map<string, ImportTarget>();
  readonly diagnostics: Diagnostic[] = [];
  /** Set where an offline unknown hides an id, or which instances are imported. */
  lacks: { readonly origin: Origin; readonly range: Range } | undefined;
  /** Some target could not be told, so any instance may be imported. */
  isIncomplete = false;

  constructor(blocks: readonly (readonly [block: Import, module: InstanceScope])[]) {
    for (const [block, module] of blocks) for (const scope of this.#scopesOf(block, module)) this.#add(block, scope);
  }

  #scopesOf({ forEach }: Import, module: InstanceScope): InstanceScope[] {
    if (forEach === undefined) return [module];
    const summary = "Invalid for_each argument";
    const collection = this.#known(forEach, module, summary, (value) => value.kind === "set");
    const entries = collection && entriesOf(collection);
    if (collection === undefined) this.isIncomplete = true;
    else if (entries === undefined)
      this.diagnostics.push(error(summary, "for_each takes a map, a set or a tuple.", forEach.range));
    else this.diagnostics.push(...needsTerraform(collection, forEach.range));
    return (entries ?? []).map(([key, value]) => {
      const iteration = { key: toKey(key), value: withMarks(value, collection?.marks ?? 0) };
      return module.with({ repetition: "for_each", iteration });
    });
  }

  #add({ to, id, range }: Import, scope: InstanceScope): void {
    const expressions = [...to.module.map(({ key }) => key), to.key];
    const keys = expressions.map((key) => key && this.#key(key, scope));
    if (keys.some((key, at) => key === undefined && expressions[at] !== undefined)) {
      this.isIncomplete = true;
      return;
    }
    const module = [...scope.instance.steps, ...to.module.map(({ name }, at) => ({ name, key: keys[at] }))];
    const address = { module, resource: { ...to.resource, key: keys.at(-1) } };
    const printed = formatInstance(address);
    if (this.targets.has(printed)) {
      const detail = "An instance can be imported only once. Give each import its own key.";
      this.diagnostics.push(
        withCode("duplicate-import", error(`Duplicate import configuration for "${printed}"`, detail, range)),
      );
    }
    this.targets.set(printed, { address, id: id && this.#id(id, scope), range: to.range });
  }

  #key(expression: Expression, scope: InstanceScope): InstanceKey {
    const summary = "Invalid import 'to' expression";
    const value = this.#known(expression, scope, summary);
    const key = value && toKey(value);
    if (value !== undefined && key === undefined) {
      this.diagnostics.push(error(summary, "A key must be a string or a whole number.", expression.range));
    }
    return key;
  }

  #id(expression: Expression, scope: InstanceScope): string | undefined {
    const summary = "Invalid import id argument";
    const value = this.#known(expression, scope, summary);
    if (value === undefined) return undefined;
    const id = convertOrExplain(value, stringType);
    if (typeof id !== "string" && id.kind === "string" && id.value !== "") return id.value;
    this.diagnostics.push(error(summary, "An import's id must be a string that is not empty.", expression.range));
    return undefined;
  }

  #known(
    expression: Expression,
    scope: InstanceScope,
    summary: string,
    mustBeWhole: (value: Value) => boolean = () => true,
  ): Value | undefined {
    const { range } = expression;
    const { value, diagnostics } = scope.evaluate(expression);
    this.diagnostics.push(...diagnostics);
    if (hasErrors(diagnostics)) return undefined;
    if ((value.marks & DECLARED_SECRET) !== 0) {
      this.diagnostics.push(
        error(summary, "This value appears in the plan, so it cannot be sensitive or ephemeral.", range),
      );
    } else if ((value.marks & SECRET) !== 0) {
      this.lacks ??= { origin: offlineOrigin("a stored value", "looks like a secret"), range };
    } else if (value.whollyKnown || (value.kind !== "unknown" && !mustBeWhole(value))) {
      return value;
    } else if (value.origin?.offline === true) {
      this.lacks ??= { origin: value.origin, range };
    } else {
      const detail = `This must be known while planning, but it depends on ${describeOrigin(value.origin)}.`;
      this.diagnostics.push(error(summary, detail, range));
    }
    return undefined;
  }
}

/** A warning for an import's `for_each` that Terraform takes and OpenTofu does not. */
export function needsTerraform(collection: Value, range: Range): Diagnostic[] {
  const { type } = collection;
  const isOddSet =
    collection.kind === "set" && collection.items.some((item) => !["string", "dynamic"].includes(item.type.kind));
  if ((type.kind !== "list" && !isOddSet) || isInexact(collection)) return [];
  const detail =
    "Only Terraform takes a list, or a set of anything but strings, as the for_each of an import. OpenTofu needs a map, a tuple or a set of strings.";
  return [warning("Newer release needed", detail, range)];
}

function toKey(value: Value): InstanceKey {
  if (value.kind === "number") return isInteger(value.value) ? toDouble(value.value) : undefined;
  return value.kind === "string" ? value.value : undefined;
}
