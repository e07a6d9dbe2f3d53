import type { Cycle } from "./cycles";
import type { Graph, Vertex } from "./graph";

/** What the picture is of. */
export type Place =
  | ModulePlace
  | { readonly kind: "neighbours"; readonly vertex: Vertex }
  | { readonly kind: "cycle"; readonly cycle: Cycle }
  | { readonly kind: "function"; readonly name: string };

export interface ModulePlace {
  readonly kind: "module";
  readonly module: string;
  /** Variables, locals, outputs, providers and closing steps have boxes too. */
  readonly allSteps: boolean;
  /** Only the module's own vertices of this kind are drawn. */
  readonly only?: string | undefined;
  /** The keys of the groups that have been opened, outermost first. */
  readonly groups: readonly string[];
}

/** A module, in the same detail as the place from which the user comes. */
export function modulePlace(module: string, from?: Place): ModulePlace {
  return { kind: "module", module, allSteps: from?.kind === "module" && from.allSteps, groups: [] };
}

/** A change opens at the innermost module that holds all of it. */
export function firstPlace({ isChange, vertices }: Graph): ModulePlace {
  const steps = isChange ? vertices.filter(({ isMain }) => isMain) : [];
  return modulePlace(steps[0]?.path.findLast((module) => steps.every(({ path }) => path.includes(module))) ?? "");
}
