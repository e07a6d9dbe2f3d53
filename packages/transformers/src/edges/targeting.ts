import { formatDeclaration, formatInstance, type InstanceAddress } from "@tfwalk/core/addresses/instance";
import { componentsOf } from "@tfwalk/core/graph/components";
import { cycleError, shortestLoop } from "@tfwalk/core/graph/cycles";
import { reach } from "@tfwalk/core/graph/digraph";
import type { Draft, DraftVertex } from "@tfwalk/core/graph/draft";
import type { GraphNode } from "@tfwalk/core/nodes/capabilities";
import { rootNode } from "@tfwalk/core/nodes/close";
import { ModuleCloseNode } from "@tfwalk/core/nodes/module";
import { OpaqueOutputNode } from "@tfwalk/core/nodes/opaque";
import { OutputNode } from "@tfwalk/core/nodes/output";
import { ResourceNode } from "@tfwalk/core/nodes/resource";
import { VariableValidationNode } from "@tfwalk/core/nodes/variable";
import { warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Selection } from "../selection";
import type { StandardTransformer } from "../standard";

/** A resource, or a vertex that stands for the unknown resources of an opaque module. */
interface Selectable {
  readonly vertex: DraftVertex;
  readonly address: string;
  readonly opaque: boolean;
}

/** Applies `--target` or `--exclude`. Keys choose among instances, which only the walk knows. */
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
    const resources = vertices.flatMap(selectable);
    const declared = new Set([...draft.config.modules.keys(), ...resources.map(({ address }) => address)]);
    const diagnostics = [...targets, ...excludes].flatMap((address) => checkMatch(draft, address, declared));

    const chosen = targets.length > 0 ? targeted(resources, targets) : notExcluded(resources, excludes);
    const needed = reach(chosen, "out");
    const kept = reach([...needed, ...resultsOf(needed, resources, vertices)], "out");
    const dropped = new Set(vertices.filter((vertex) => !kept.has(vertex)));
    moveFaultsToRoot(draft, dropped);
    const cycles = cyclesAmong(dropped);
    draft.remove(dropped);
    return [...diagnostics, ...cycles];
  }
}

function selectable(vertex: DraftVertex): Selectable[] {
  const node = vertex.value;
  if (node instanceof ResourceNode) return [{ vertex, address: node.address, opaque: false }];
  if (node instanceof OpaqueOutputNode) return [{ vertex, address: node.module, opaque: true }];
  const closesOpaque = node instanceof ModuleCloseNode && node.child.opaque !== undefined;
  return closesOpaque ? [{ vertex, address: node.address, opaque: true }] : [];
}

function targeted(resources: readonly Selectable[], targets: readonly InstanceAddress[]): DraftVertex[] {
  const scopes = new Set(targets.map(formatDeclaration));
  const entered = new Set([...scopes].flatMap(prefixesOf));
  const isTargeted = ({ address, opaque }: Selectable): boolean =>
    isWithin(scopes, address) || (opaque && entered.has(address));
  return resources.filter(isTargeted).map(({ vertex }) => vertex);
}

/** Excluding one instance keeps its resource for the others, but still drops all that wait for the resource. */
function notExcluded(resources: readonly Selectable[], excludes: readonly InstanceAddress[]): DraftVertex[] {
  const within = (addresses: readonly InstanceAddress[]): DraftVertex[] => {
    const scopes = new Set(addresses.map(formatDeclaration));
    return resources.filter(({ address }) => isWithin(scopes, address)).map(({ vertex }) => vertex);
  };
  const whole = within(excludes.filter((address) => formatInstance(address) === formatDeclaration(address)));
  const dependents = within(excludes).flatMap((vertex) => vertex.in.map(({ from }) => from));
  const excluded = reach([...whole, ...dependents], "in");
  return resources.map(({ vertex }) => vertex).filter((vertex) => !excluded.has(vertex));
}

/** The root outputs and the validations that wait for some resource, and only for resources that are kept. */
function resultsOf(
  kept: ReadonlySet<DraftVertex>,
  resources: readonly Selectable[],
  all: readonly DraftVertex[],
): DraftVertex[] {
  const vertices = resources.map(({ vertex }) => vertex);
  const fed = reach(
    vertices.filter((vertex) => kept.has(vertex)),
    "in",
  );
  const starved = reach(
    vertices.filter((vertex) => !kept.has(vertex)),
    "in",
  );
  return all.filter((vertex) => isResult(vertex.value) && fed.has(vertex) && !starved.has(vertex));
}

function isResult(node: GraphNode): boolean {
  if (node instanceof OutputNode) return node.module === "";
  return node instanceof VariableValidationNode && node.variable.validations.length > 0;
}

/** OpenTofu validates the whole configuration before it plans a part, so these faults still fail the plan. */
function moveFaultsToRoot({ faults }: Draft, dropped: ReadonlySet<DraftVertex>): void {
  const moved = new Set([rootNode, ...dropped].flatMap(({ id }) => faults.get(id) ?? []));
  for (const { id } of dropped) faults.delete(id);
  if (moved.size > 0) faults.set(rootNode.id, [...moved]);
}

/** For the same reason, a cycle outside the targets is still an error. */
function cyclesAmong(dropped: ReadonlySet<DraftVertex>): Diagnostic[] {
  return componentsOf([...dropped]).flatMap((component) => {
    const loop = component.every((vertex) => dropped.has(vertex)) ? shortestLoop(component) : [];
    return loop.length > 0 ? cycleError(component, loop) : [];
  });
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

function isWithin(scopes: ReadonlySet<string>, address: string): boolean {
  return prefixesOf(address).some((prefix) => scopes.has(prefix));
}

/** The address up to each of its dots, and whole. */
function prefixesOf(address: string): string[] {
  return Array.from(address.matchAll(/\.|$/g), ({ index }) => address.slice(0, index));
}
