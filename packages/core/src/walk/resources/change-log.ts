import { formatDeclaration, formatInstance } from "../../addresses/instance";
import { compareAddresses } from "../../addresses/order";
import { certaintyOf, strongest, type Certainty } from "../../changes/certainty";
import type { Change, Deferral } from "../../changes/change";

/** Two instances of one `count` differ only at the end of their names, so their keys are quicker to compare. */
function compareInstances(a: Change, b: Change): number {
  const first = a.address.resource.key;
  const second = b.address.resource.key;
  const areSiblings = a.resource !== undefined && a.resource === b.resource && a.address.module === b.address.module;
  return areSiblings && typeof first === "number" && typeof second === "number"
    ? first - second
    : compareAddresses(a.name, b.name);
}

/** The changes that the walk has planned so far. */
export class ChangeLog {
  readonly #changes: Change[] = [];
  readonly #deferrals: Deferral[] = [];
  /** For each managed block, and each instance of its module: whether the plan does anything to its objects. */
  readonly #pending = new Map<string, Map<string, Certainty>>();

  /** Only a data source asks what is pending, so changes wait here until one does. */
  readonly #notYetIndexed: { readonly change: Change; readonly block: string; readonly module: string }[] = [];

  /** `block` is its address with no keys, and `module` that of its module's instance. */
  add(change: Change, block: string, module: string): void {
    this.#changes.push(change);
    if (change.address.resource.mode === "managed") this.#notYetIndexed.push({ change, block, module });
  }

  defer(deferral: Deferral): void {
    this.#deferrals.push(deferral);
    const { address } = deferral;
    if (address.resource.mode !== "managed") return;
    this.#notePending(formatDeclaration(address), formatInstance({ module: address.module }), "maybe");
  }

  /** With `module`, only the objects in that instance of the block's module count. */
  pendingIn(block: string, module?: string): Certainty {
    for (const added of this.#notYetIndexed.splice(0)) {
      const certainty = certaintyOf(added.change, (action) => action !== "no-op");
      this.#notePending(added.block, added.module, certainty);
    }
    const byModule = this.#pending.get(block);
    return (module === undefined ? byModule && strongest([...byModule.values()]) : byModule?.get(module)) ?? "no";
  }

  /** By address, since they arrive in the real order of the walk. */
  inOrder(): { changes: readonly Change[]; deferrals: readonly Deferral[] } {
    this.#changes.sort((a, b) => compareInstances(a, b) || compareAddresses(a.deposed ?? "", b.deposed ?? ""));
    return { changes: this.#changes, deferrals: this.#deferrals };
  }

  #notePending(block: string, module: string, certainty: Certainty): void {
    if (certainty === "no") return;
    const byModule = this.#pending.get(block) ?? new Map<string, Certainty>();
    const earlier = byModule.get(module);
    if (earlier === certainty) return;
    this.#pending.set(block, byModule.set(module, earlier === undefined ? certainty : strongest([certainty, earlier])));
  }
}
