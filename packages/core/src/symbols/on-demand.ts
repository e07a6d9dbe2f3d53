import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";

/** Works each declaration out once, when it is first asked for, so that the order in the files does not matter. */
export class OnDemand<Result extends object> {
  readonly #states = new Map<object, Result | Diagnostic | "under way">();

  get(
    declaration: { readonly name: string; readonly range: Range },
    workOut: () => Result | Diagnostic,
  ): Result | Diagnostic {
    const state = this.#states.get(declaration);
    if (state === "under way") {
      const detail = `${declaration.name} depends on itself. Break the loop.`;
      return error("Self-referential expressions", detail, declaration.range);
    }
    if (state !== undefined) return state;
    this.#states.set(declaration, "under way");
    const result = workOut();
    this.#states.set(declaration, result);
    return result;
  }
}
