import { formatDeclaration, formatInstance } from "../addresses/instance";
import { appendTo } from "../lists";
import type { State, StoredInstance } from "./state";

/** Finds the current objects of a state. Deposed ones are left out. */
export class StateIndex {
  readonly #byInstance = new Map<string, StoredInstance>();
  readonly #byDeclaration = new Map<string, StoredInstance[]>();

  constructor({ instances }: State) {
    for (const stored of instances) {
      if (stored.deposed !== undefined) continue;
      this.#byInstance.set(formatInstance(stored.address), stored);
      appendTo(this.#byDeclaration, formatDeclaration(stored.address), stored);
    }
  }

  get isEmpty(): boolean {
    return this.#byInstance.size === 0;
  }

  at(printedAddress: string): StoredInstance | undefined {
    return this.#byInstance.size === 0 ? undefined : this.#byInstance.get(printedAddress);
  }

  /** Those of one resource block, in every instance of its module. */
  of(declaration: string): readonly StoredInstance[] {
    return this.#byDeclaration.get(declaration) ?? [];
  }
}
