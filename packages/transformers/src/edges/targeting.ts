import { containsInstance } from "@tfwalk/core/addresses/contains";
import { formatDeclaration, formatInstance, type InstanceAddress } from "@tfwalk/core/addresses/instance";
import type { PlanErrors } from "@tfwalk/core/graph/built";
import { componentsOf } from "@tfwalk/core/graph/components";
import { cycleOf } from "@tfwalk/core/graph/cycles";
import { reach } from "@tfwalk/core/graph/digraph";
import type { Draft, DraftVertex } from "@tfwalk/core/graph/draft";
import { appendTo } from "@tfwalk/core/lists";
import { retentionOf, selectableOf, type Selectable } from "@tfwalk/core/nodes/capabilities";
import { rootNode } from "@tfwalk/core/nodes/close";
import { warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Selection } from "../selection";
import type { StandardTransformer } from "../standard";

interface Candidate extends Selectable {
  readonly vertex: DraftVertex;
}

/** Applies `--target` or `--exclude`. The vertex of a whole block matches whatever the keys, which the walk applies. */
export class TargetingTransformer implements StandardTransformer {
  readonly name = "TargetingTransformer";
  readonly #selection: Selection;

  constructor(selection: Selection) {
    this.#selection = selection;
  }

  transform(draft: Draft): readonly Diagnostic[] {
    const { targets, excludes } = this.#selection;
    if (targets.length + excludes.length === 0) return [];
    const { vertices } = draft.graph;
    const resources = vertices.flatMap((vertex) => {
      const selectable = selectableOf(vertex.value);
      return selectable === undefined ? [] : { ...selectable, vertex };
    });
    const chosen = targets.length > 0 ? targeted(resources, targets) : notExcluded(resources, excludes);
    const needed = reach(chosen, "out");
    const kept = reach([...needed, ...resultsOf(needed, resources, vertices)], "out");
    const dropped = new Set(vertices.filter((vertex) => !kept.has(vertex)));
    const diagnostics = draft.inputs.operation.kind === "plan" ? this.#check(draft, resources, dropped) : [];
    draft.remove(dropped);
    return diagnostics;
  }

  /** OpenTofu validates the whole configuration before it plans a part, so what is wrong in the rest still counts. */
  #check(draft: Draft, resources: readonly Candidate[], dropped: ReadonlySet<DraftVertex>): Diagnostic[] {
    const { targets, excludes } = this.#selection;
    const declared = new Set([
      ...draft.config.modules.keys(),
      ...resources.flatMap(({ declaration }) => prefixesOf(declaration)),
    ]);
    moveErrorsToRoot(draft.planErrors, dropped);
    return [
      ...[...targets, ...excludes].flatMap((address) => checkMatch(draft, address, declared)),
      ...cyclesAmong(dropped),
    ];
  }
}

/** Gives a test for whether one of `addresses` holds a candidate. */
function matcher(addresses: readonly InstanceAddress[]): (candidate: Selectable) => boolean {
  const byDeclaration = new Map<string, InstanceAddress[]>();
  for (const address of addresses) appendTo(byDeclaration, formatDeclaration(address), address);
  return ({ declaration, instance }) =>
    prefixesOf(declaration).some((prefix) =>
      byDeclaration.get(prefix)?.some((address) => instance === undefined || containsInstance(address, instance)),
    );
}

function targeted(resources: readonly Candidate[], targets: readonly InstanceAddress[]): DraftVertex[] {
  const matches = matcher(targets);
  const entered = new Set(targets.map(formatDeclaration).flatMap(prefixesOf));
  const isTargeted = (candidate: Candidate): boolean =>
    matches(candidate) || (candidate.opaque === true && entered.has(candidate.declaration));
  return resources.filter(isTargeted).map(({ vertex }) => vertex);
}

/** Excluding one instance keeps its block for the others, but still drops all else that waits for the block. */
function notExcluded(resources: readonly Candidate[], excludes: readonly InstanceAddress[]): DraftVertex[] {
  const isWhole = matcher(excludes.filter((address) => formatInstance(address) === formatDeclaration(address)));
  const matched = resources.filter(matcher(excludes));
  const isGone = (candidate: Candidate): boolean => candidate.instance !== undefined || isWhole(candidate);
  const excluded = reach(
    matched.filter(isGone).map(({ vertex }) => vertex),
    "in",
  );
  for (const { vertex, declaration } of matched.filter((candidate) => !isGone(candidate))) {
    for (const user of reach([vertex], "in"))
      if (selectableOf(user.value)?.declaration !== declaration) excluded.add(user);
  }
  return resources.map(({ vertex }) => vertex).filter((vertex) => !excluded.has(vertex));
}

/** The root outputs and the validations that wait for some resource, and only for resources that are kept. */
function resultsOf(
  kept: ReadonlySet<DraftVertex>,
  resources: readonly Candidate[],
  all: readonly DraftVertex[],
): DraftVertex[] {
  const above = (isKept: boolean): Set<DraftVertex> =>
    reach(
      resources.map(({ vertex }) => vertex).filter((vertex) => kept.has(vertex) === isKept),
      "in",
    );
  const [fed, starved] = [above(true), above(false)];
  return all.filter(
    (vertex) => retentionOf(vertex.value, false) === "result" && fed.has(vertex) && !starved.has(vertex),
  );
}

function moveErrorsToRoot({ byVertex }: PlanErrors, dropped: ReadonlySet<DraftVertex>): void {
  const moved = new Set([rootNode, ...dropped].flatMap(({ id }) => byVertex.get(id) ?? []));
  for (const { id } of dropped) byVertex.delete(id);
  if (moved.size > 0) byVertex.set(rootNode.id, [...moved]);
}

function cyclesAmong(dropped: ReadonlySet<DraftVertex>): Diagnostic[] {
  return componentsOf([...dropped])
    .filter((component) => component.every((vertex) => dropped.has(vertex)))
    .flatMap((component) => cycleOf(component)?.diagnostic ?? []);
}

function checkMatch(draft: Draft, target: InstanceAddress, declared: ReadonlySet<string>): Diagnostic[] {
  const [subject, scope] = [formatInstance(target), formatDeclaration(target)];
  if (declared.has(scope)) return [];
  const around = prefixesOf(scope).find((path) => draft.config.modules.get(path)?.opaque !== undefined);
  if (around !== undefined) {
    const detail = `${subject} lies inside ${around}, whose files are not available, so that module is kept whole.`;
    draft.gaps.push({ kind: "opaque-target", subject, detail });
    return [];
  }
  const near = didYouMean(scope, declared);
  return [warning("Address matches nothing", `The configuration has no ${scope}.${near}`)];
}

/** The address up to each of its dots, and whole. */
function prefixesOf(address: string): string[] {
  return Array.from(address.matchAll(/\.|$/g), ({ index }) => address.slice(0, index));
}
