import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { defaultLanguageLimits } from "@tfwalk/hcl/limits";
import type { AttributeStep, Expression, IndexStep } from "@tfwalk/hcl/syntax/ast";
import { parseExpression } from "@tfwalk/hcl/syntax/parser";
import { normalise } from "@tfwalk/hcl/values/text";
import type { InstanceAddress, InstanceKey } from "./instance";
import type { ResourceAddress } from "./resource";

/** A name, then attributes and indexes of any kind: `a.b[each.key].c`. */
export interface NamePath {
  readonly name: string;
  readonly steps: readonly (AttributeStep | IndexStep)[];
}

interface KeyedName {
  readonly name: string;
  readonly key: Expression | undefined;
}

/** An address whose keys are still expressions. */
export interface WrittenAddress {
  readonly module: readonly KeyedName[];
  readonly resource: { readonly address: ResourceAddress; readonly key: Expression | undefined } | undefined;
}

/** Reads syntax as a name, where `null`, `true` and `false` are names too: `null.west` is a provider. */
export function namePathOf(expression: Expression): NamePath | undefined {
  switch (expression.kind) {
    case "traversal":
      return expression;
    case "null":
      return { name: "null", steps: [] };
    case "bool":
      return { name: String(expression.value), steps: [] };
    case "access": {
      const start = namePathOf(expression.source);
      const { steps } = expression;
      if (start === undefined || !steps.every((step) => step.kind !== "splat")) return undefined;
      return { name: start.name, steps: [...start.steps, ...steps] };
    }
    default:
      return undefined;
  }
}

export function writtenAddressOf(expression: Expression): WrittenAddress | undefined {
  const path = namePathOf(expression);
  const names = path && keyedNames(path);
  if (names === undefined) return undefined;
  const module: KeyedName[] = [];
  let at = 0;
  for (; names[at]?.name === "module"; at += 2) {
    const call = names[at + 1];
    if (call === undefined || names[at]?.key !== undefined) return undefined;
    module.push(call);
  }
  if (at === names.length) return { module, resource: undefined };
  const resource = resourceOf(names.slice(at));
  return resource && { module, resource };
}

/** Undefined unless the syntax is the address of a module or a resource, and its keys are literal. */
export function instanceAddressOf(expression: Expression): InstanceAddress | undefined {
  const written = writtenAddressOf(expression);
  return written && literalAddress(written);
}

/** Undefined where a key is computed. */
export function literalAddress(written: WrittenAddress): InstanceAddress | undefined {
  const { resource } = written;
  const keys = [...written.module.map(({ key }) => key), resource?.key];
  if (keys.some((key) => key !== undefined && literalKey(key) === undefined)) return undefined;
  const module = written.module.map(({ name, key }) => ({ name, key: literalKey(key) }));
  return resource === undefined
    ? { module }
    : { module, resource: { ...resource.address, key: literalKey(resource.key) } };
}

export function parseInstanceAddress(text: string): InstanceAddress | undefined {
  const { expression, diagnostics } = parseExpression(new SourceFile("<address>", text), defaultLanguageLimits);
  return diagnostics.length > 0 ? undefined : instanceAddressOf(expression);
}

/** Undefined where a name has two keys. */
function keyedNames({ name, steps }: NamePath): KeyedName[] | undefined {
  const names: KeyedName[] = [];
  let last: KeyedName = { name, key: undefined };
  for (const step of steps) {
    if (step.kind === "attribute") names.push(last);
    else if (last.key !== undefined) return undefined;
    last = step.kind === "attribute" ? { name: step.name, key: undefined } : { name: last.name, key: step.key };
  }
  return [...names, last];
}

function resourceOf(names: readonly KeyedName[]): WrittenAddress["resource"] {
  const first = names[0]?.name;
  const mode = first === "data" || first === "ephemeral" ? first : "managed";
  const [type, last, ...extra] = mode === "managed" ? names : names.slice(1);
  if (type === undefined || last === undefined || extra.length > 0) return undefined;
  if (names.some((name) => name !== last && name.key !== undefined)) return undefined;
  return { address: { mode, type: type.name, name: last.name }, key: last.key };
}

export function literalKey(key: Expression | undefined): InstanceKey {
  if (key?.kind === "string") return normalise(key.value);
  return key?.kind === "number" && Number.isSafeInteger(Number(key.digits)) ? Number(key.digits) : undefined;
}
