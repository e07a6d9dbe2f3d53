import { createHash } from "node:crypto";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { valueKey } from "@tfwalk/hcl/values/identical";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import { compareText } from "@tfwalk/hcl/values/text";
import { objectValue, type Value } from "@tfwalk/hcl/values/value";

/** A place that reads another unit's outputs. */
export interface OutputUse {
  /** The other unit's folder. Undefined where its path is unknown. */
  readonly unit: string | undefined;
  /** The name of the dependency block. */
  readonly dependency: string;
  /** Undefined where all the outputs are used. */
  readonly output: string | undefined;
  /** Nothing fails if the output is missing. */
  readonly isOptional: boolean;
  readonly range: Range;
}

/** A value of a Terragrunt file, with enough of its history to compare it even where it is unknown. */
export interface Traced {
  readonly value: Value;
  readonly range: Range | undefined;
  /** The outputs that its unknown parts come from. */
  readonly uses: readonly OutputUse[];
  /** Two values with the same fingerprint are the same, given the same world outside the repository. */
  readonly fingerprint: () => string;
  /** The values that it may turn out to be, where a condition is unknown. */
  readonly alternatives?: () => readonly Value[];
  /** For a template, the value of each of its parts. A directive whose text is unknown has none. */
  readonly templateParts?: () => readonly (Value | undefined)[];
}

/** Gathers what one evaluation rests on. */
export class Trace {
  readonly #facts: (() => string)[] = [];
  readonly #uses = new Set<OutputUse>();

  note(fact: () => string): void {
    this.#facts.push(fact);
  }

  /** Takes in `value`, which is `source` or a part of it. A known value needs no history. */
  take(source: Traced, value = source.value): void {
    this.note(value.whollyKnown ? () => valueKey(value) : source.fingerprint);
    if (!value.whollyKnown) for (const use of source.uses) this.#uses.add(use);
  }

  use(use: OutputUse): void {
    this.#uses.add(use);
  }

  finish(value: Value, range: Range | undefined): Traced {
    if (value.whollyKnown) return { value, range, uses: [], fingerprint: once(() => digest(valueKey(value))) };
    const fingerprint = once(() => digest(JSON.stringify(this.#facts.map((fact) => fact()))));
    return { value, range, uses: [...this.#uses], fingerprint };
  }
}

/** A value that is made from `sources` and nothing else. */
export function derived(value: Value, sources: readonly Traced[], range = sources.at(-1)?.range): Traced {
  const trace = new Trace();
  for (const source of sources) trace.take(source);
  return trace.finish(value, range);
}

export function tracedObject(entries: ReadonlyMap<string, Traced>, range?: Range): Traced {
  const trace = new Trace();
  for (const [name, entry] of [...entries].sort(([left], [right]) => compareText(left, right))) {
    trace.note(() => name);
    trace.take(entry);
  }
  return trace.finish(objectValue(mapEntries(entries, ({ value }) => value)), range);
}

export function digest(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("base64");
}

function once(compute: () => string): () => string {
  let text: string | undefined;
  return () => (text ??= compute());
}
