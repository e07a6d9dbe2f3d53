import type { OptionName } from "./options";
import { UsageError } from "./usage-error";

export interface Flag {
  readonly name: OptionName;
  /** Empty for a switch. */
  readonly value: string;
}

/** The options of one run. */
export class Flags {
  /** As they were typed, since order decides between `--var` and `--var-file`. */
  readonly inOrder: readonly Flag[];

  constructor(inOrder: readonly Flag[]) {
    this.inOrder = inOrder;
  }

  has(name: OptionName): boolean {
    return this.inOrder.some((flag) => flag.name === name);
  }

  values(name: OptionName): string[] {
    return this.inOrder.filter((flag) => flag.name === name).map(({ value }) => value);
  }

  /** For an option that takes one value. Keeping only the last of two would drop the other in silence. */
  value(name: OptionName): string | undefined {
    const [first, second] = new Set(this.values(name));
    if (second !== undefined) throw new UsageError(`--${name} can be given only once.`);
    return first;
  }

  integer(name: OptionName, minimum: number): number | undefined {
    const text = this.value(name);
    if (text === undefined) return undefined;
    if (/^\d{1,15}$/.test(text) && Number(text) >= minimum) return Number(text);
    throw new UsageError(`--${name} takes a whole number of at least ${minimum}, not "${text}".`);
  }
}
