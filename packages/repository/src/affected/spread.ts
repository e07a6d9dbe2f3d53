import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { inModule } from "@tfwalk/core/addresses/instance";
import { formatProviderSource } from "@tfwalk/core/addresses/provider";
import { formatReferenceable } from "@tfwalk/core/addresses/reference";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import { appendTo } from "@tfwalk/core/lists";
import type { GraphNode } from "@tfwalk/core/nodes/capabilities";
import { ModuleCloseNode, ModuleExpandNode } from "@tfwalk/core/nodes/module";
import { ProviderNode } from "@tfwalk/core/nodes/provider";
import { scan } from "@tfwalk/core/references/scan";
import type { Cause, Origin, Target } from "./cause";

/** A declaration that a change reaches. */
export interface AffectedNode {
  /** The name of its vertex. */
  readonly id: string;
  readonly kind: string;
  readonly address: string;
  readonly module: string;
  /** Only the earlier configuration has it. */
  readonly removed: boolean;
  /** The nearest of the causes that reach it. */
  readonly cause: Cause;
  /** The address that the change arrives through. Undefined where the cause is in the node itself. */
  readonly via: string | undefined;
}

type Arrival = Pick<AffectedNode, "cause" | "via">;

/**
 * All that waits for the origins, nearest first. The earlier graph counts too, since only it knows what used a block
 * that is gone.
 */
export function spread(origins: readonly Origin[], now: BuiltGraph, before: BuiltGraph | undefined): AffectedNode[] {
  const graph = new MergedGraph(before === undefined ? [now] : [now, before]);
  const arrivals = new Map<GraphNode, Arrival>();
  const spent = new Set<string>();
  for (const { cause, targets } of origins) {
    for (const key of targets.map(keyOf)) {
      if (spent.has(key)) continue;
      spent.add(key);
      for (const node of graph.find(key)) if (!arrivals.has(node)) arrivals.set(node, { cause, via: undefined });
    }
  }
  const affected = new Map<string, AffectedNode>();
  for (const [node, { cause, via }] of arrivals) {
    const { id, kind, address, module } = node;
    const isListed = !node.bookkeeping || isOpaqueModule(node);
    if (isListed && !affected.has(address)) {
      affected.set(address, { id, kind, address, module, removed: now.graph.get(id) === undefined, cause, via });
    }
    const next = { cause, via: affected.has(address) ? address : via };
    for (const dependent of graph.dependentsOf(node)) if (!arrivals.has(dependent)) arrivals.set(dependent, next);
  }
  return [...affected.values()];
}

class MergedGraph {
  readonly #nodes = new Map<string, GraphNode>();
  readonly #byKey = new Map<string, GraphNode[]>();
  readonly #dependents = new Map<string, GraphNode[]>();
  /** An opaque module may use any provider at all. */
  readonly #opaque: GraphNode[] = [];

  constructor(versions: readonly BuiltGraph[]) {
    for (const { graph } of versions) for (const { value } of graph.vertices) this.#add(value);
    for (const { graph, assumedEdges } of versions) {
      for (const { out } of graph.vertices) for (const { from, to } of out) this.#connect(from.id, to.id);
      for (const { from, to } of assumedEdges) this.#connect(from, to);
      for (const { value } of graph.vertices) this.#connectStaticUses(value);
    }
  }

  find(key: string): readonly GraphNode[] {
    if (key === "") return [...this.#nodes.values()];
    return [...(this.#byKey.get(key) ?? []), ...(key.startsWith(PROVIDERS) ? this.#opaque : [])];
  }

  dependentsOf({ id }: GraphNode): readonly GraphNode[] {
    return this.#dependents.get(id) ?? [];
  }

  #add(node: GraphNode): void {
    if (this.#nodes.has(node.id)) return;
    this.#nodes.set(node.id, node);
    appendTo(this.#byKey, node.address, node);
    if (isOpaqueModule(node)) this.#opaque.push(node);
    if (!(node instanceof ProviderNode)) return;
    for (const source of [undefined, formatProviderSource(node.source)]) {
      appendTo(this.#byKey, keyOf({ kind: "providers", source }), node);
    }
  }

  /** What is evaluated while loading makes no edge, but a change still travels along it. */
  #connectStaticUses(node: GraphNode): void {
    for (const { subject } of staticExpressions(node).flatMap((expression) => scan(expression).references)) {
      if (subject.kind === "function") continue;
      const used = this.#byKey.get(inModule(node.module, formatReferenceable(subject)));
      for (const { id } of used ?? []) this.#connect(node.id, id);
    }
  }

  #connect(from: string, to: string): void {
    const dependent = this.#nodes.get(from);
    if (dependent !== undefined) appendTo(this.#dependents, to, dependent);
  }
}

const PROVIDERS = "providers ";

function keyOf(target: Target): string {
  return target.kind === "address" ? target.address : PROVIDERS + (target.source ?? "");
}

function staticExpressions(node: GraphNode): Expression[] {
  if (node instanceof ProviderNode) return node.block?.forEach ? [node.block.forEach] : [];
  if (!(node instanceof ModuleExpandNode)) return [];
  const { source, version } = node.child.caller.call;
  return version === undefined ? [source] : [source, version];
}

/** Its `(close)` stands for the resources that cannot be seen. */
function isOpaqueModule(node: GraphNode): boolean {
  return node instanceof ModuleCloseNode && node.child.opaque !== undefined;
}
