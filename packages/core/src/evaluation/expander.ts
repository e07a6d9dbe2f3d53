import { NONE } from "@tfwalk/hcl/compact";
import { hasErrors, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { limitExceeded } from "@tfwalk/hcl/limits";
import { inModule } from "../addresses/instance";
import type { ModuleTree, Repetition } from "../config/model";
import { SINGLE, sizeOf, type Expansion } from "./expansion";
import { mergeInstanceDiagnostics } from "./instance-diagnostics";
import type { InstanceScope } from "./instance-scope";
import type { Notes } from "./notes";
import { decodeRepetition } from "./repetition";
import type { Scopes } from "./scopes";
import { describeOrigin } from "./unknowns";

const SUPPLY = "To see them, supply that value from a mock or a state, or set the variable.";

/** A resource or a module call. `name` is its address inside its module. */
export interface Repeatable {
  readonly name: string;
  readonly repetition: Repetition | undefined;
  readonly range: Range;
}

export interface Expanded {
  /** One for each instance of the module; none after an error. */
  readonly expansions: readonly { readonly scope: InstanceScope; readonly expansion: Expansion }[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Decides instances, and refuses too many before any of them is made. */
export class Expander {
  readonly #scopes: Scopes;
  readonly #notes: Notes;
  readonly #limit: number;
  #instances = 0;

  constructor(scopes: Scopes, notes: Notes, limit: number) {
    this.#scopes = scopes;
    this.#notes = notes;
    this.#limit = limit;
  }

  expand(tree: ModuleTree, block: Repeatable): Expanded | Promise<Expanded> {
    const { repetition } = block;
    if (repetition === undefined) {
      const singles = this.#scopes.realOf(tree).map((scope) => ({ scope, expansion: SINGLE }));
      return this.#admit(tree, block, { expansions: singles, diagnostics: NONE });
    }
    return this.#expandRepeated(tree, block, repetition);
  }

  async #expandRepeated(tree: ModuleTree, block: Repeatable, repetition: Repetition): Promise<Expanded> {
    const results = await this.#scopes.mapInstances(tree, (scope) => this.#evaluate(block.name, repetition, scope));
    const diagnostics = mergeInstanceDiagnostics(results, ({ scope }) => scope.instance.address);
    if (hasErrors(diagnostics)) return { expansions: [], diagnostics };

    const expansions = results.filter(({ scope }) => !scope.instance.isStandIn);
    return this.#admit(tree, block, { expansions, diagnostics });
  }

  #admit(tree: ModuleTree, block: Repeatable, expanded: Expanded): Expanded {
    const added = expanded.expansions.reduce((sum, { expansion }) => sum + sizeOf(expansion), 0);
    if (this.#instances + added > this.#limit) {
      const what = `With ${inModule(tree.path, block.name)}, the number of instances`;
      const range = block.repetition?.expression.range ?? block.range;
      return { expansions: [], diagnostics: [limitExceeded("instances", this.#limit, what).at(range)] };
    }
    this.#instances += added;
    return expanded;
  }

  #evaluate(
    name: string,
    { kind, expression }: Repetition,
    scope: InstanceScope,
  ): { scope: InstanceScope; expansion: Expansion; diagnostics: readonly Diagnostic[] } {
    const { value, diagnostics } = scope.evaluate(expression);
    if (hasErrors(diagnostics) || scope.instance.isStandIn) return { scope, expansion: SINGLE, diagnostics };
    const { range } = expression;
    const decoded = decodeRepetition(kind, value, range);
    if ("severity" in decoded) return { scope, expansion: SINGLE, diagnostics: [...diagnostics, decoded] };
    if (decoded.kind !== "deferred") return { scope, expansion: decoded, diagnostics };

    const subject = inModule(scope.instance.tree.path, name);
    const cause = `${kind} depends on ${describeOrigin(decoded.origin)}.`;
    this.#notes.addGapFrom(decoded.origin, { kind: "deferred", subject, detail: `Its ${cause}`, range });
    const detail = `The instances of ${subject} are unknown, because its ${cause}\n${SUPPLY}`;
    return { scope, expansion: decoded, diagnostics: [...diagnostics, warning("Instances deferred", detail, range)] };
  }
}
