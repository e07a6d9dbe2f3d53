import { isMapping, isSequence, type Value } from "@tfwalk/hcl/values/value";

export function textOf(value: Value | undefined): string | undefined {
  return value?.kind === "string" ? value.value : undefined;
}

export function isTrue(value: Value | undefined): boolean {
  return value?.kind === "bool" ? value.value : textOf(value) === "true";
}

/** An unknown list stands for its own items. */
export function itemsOf(value: Value | undefined): readonly Value[] {
  if (value === undefined) return [];
  return isSequence(value) ? value.items : value.kind === "unknown" ? [value] : [];
}

export function entriesOf(value: Value | undefined): ReadonlyMap<string, Value> {
  return value !== undefined && isMapping(value) ? value.entries : new Map<string, Value>();
}

/** Every known string in a value, however deep. */
export function textsIn(value: Value): string[] {
  const texts: string[] = [];
  const parts = new Set([value]);
  for (const part of parts) {
    if (part.kind === "string") texts.push(part.value);
    else if (part.kind !== "unknown")
      for (const inner of [...itemsOf(part), ...entriesOf(part).values()]) parts.add(inner);
  }
  return texts;
}
