import { inModule } from "@tfwalk/core/addresses/instance";
import { formatProviderConfiguration } from "@tfwalk/core/addresses/provider";
import { formatReferenceable } from "@tfwalk/core/addresses/reference";
import type { Config, ModuleTree } from "@tfwalk/core/config/model";
import { sourceOf } from "@tfwalk/core/config/provider-source";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import { appendTo } from "@tfwalk/core/lists";
import type { GraphNode } from "@tfwalk/core/nodes/capabilities";
import { scan } from "@tfwalk/core/references/scan";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import type { Cause, Origin, Target } from "../pieces/cause";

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

/** A configuration at one revision, with its graph. */
export interface Version {
  readonly config: Config;
  readonly built: BuiltGraph;
}

type Arrival = Pick<AffectedNode, "cause" | "via">;

/**
 * All that waits for the origins, nearest first. The earlier graph counts too, since only it knows what used a block
 * that is gone.
 */
export function spread(origins: readonly Origin[], now: Version, before: Version | undefined): AffectedNode[] {
  return spreadIn(new MergedGraph(before === undefined ? [now] : [now, before]), origins, now);
}

/** The names of the root module's variables that are read, however indirectly, by anything that the origins reach. */
export function variablesBehind(origins: readonly Origin[], now: Version, before: Version): Set<string> {
  const graph = new MergedGraph([now, before]);
  const dependencies = graph.dependencies();
  const nodes = new Set(spreadIn(graph, origins, now).flatMap(({ address }) => graph.find(address)));
  // A set visits what is added to it on the way.
  for (const node of nodes) for (const dependency of dependencies.get(node) ?? []) nodes.add(dependency);
  const variables = [...nodes].filter(({ kind, module }) => kind === "variable" && module === "");
  return new Set(variables.map(({ address }) => address.slice("var.".length)));
}

function spreadIn(graph: MergedGraph, origins: readonly Origin[], now: Version): AffectedNode[] {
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
    const isListed = !node.bookkeeping || graph.opaque.has(node);
    if (isListed && !affected.has(address)) {
      affected.set(address, { id, kind, address, module, removed: now.built.graph.get(id) === undefined, cause, via });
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
  /** The `(close)` of each opaque module, which stands for the resources that cannot be seen and may use any provider. */
  readonly opaque = new Set<GraphNode>();

  constructor(versions: readonly Version[]) {
    for (const { config, built } of versions) for (const { value } of built.graph.vertices) this.#add(value, config);
    for (const { config, built } of versions) {
      for (const { out } of built.graph.vertices) for (const { from, to } of out) this.#connect(from.id, to.id);
      for (const { from, to } of built.assumedEdges) this.#connect(from, to);
      for (const tree of config.modules.values()) this.#connectStaticUses(tree);
    }
  }

  find(key: string): readonly GraphNode[] {
    if (key === "") return [...this.#nodes.values()];
    return [...(this.#byKey.get(key) ?? []), ...(key.startsWith(PROVIDERS) ? this.opaque : [])];
  }

  dependentsOf({ id }: GraphNode): readonly GraphNode[] {
    return this.#dependents.get(id) ?? [];
  }

  dependencies(): Map<GraphNode, GraphNode[]> {
    const found = new Map<GraphNode, GraphNode[]>();
    for (const node of this.#nodes.values()) for (const user of this.dependentsOf(node)) appendTo(found, user, node);
    return found;
  }

  #add(node: GraphNode, { modules }: Config): void {
    const { id, kind, address } = node;
    if (this.#nodes.has(id)) return;
    this.#nodes.set(id, node);
    appendTo(this.#byKey, address, node);
    if (isClose(node) && modules.get(address)?.opaque !== undefined) this.opaque.add(node);
    if (kind !== "provider" || isClose(node)) return;
    for (const source of [undefined, /provider\["([^"]*)"\]/.exec(address)?.[1]]) {
      appendTo(this.#byKey, keyOf({ kind: "providers", source }), node);
    }
  }

  /** What is evaluated while loading makes no edge, but a change still travels along it. */
  #connectStaticUses({ path, module, children }: ModuleTree): void {
    const connect = (address: string, expression: Expression | undefined): void => {
      for (const { subject } of expression === undefined ? [] : scan(expression).references) {
        const used = subject.kind === "function" ? [] : this.#byKey.get(inModule(path, formatReferenceable(subject)));
        for (const user of this.#byKey.get(address) ?? []) for (const { id } of used ?? []) this.#connect(user.id, id);
      }
    };
    for (const { name, alias, forEach } of module.providers.values()) {
      connect(inModule(path, formatProviderConfiguration(sourceOf(module, name), alias)), forEach);
    }
    for (const child of children.values()) {
      connect(child.path, child.caller?.call.source);
      connect(child.path, child.caller?.call.version);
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

function isClose({ id }: GraphNode): boolean {
  return id.endsWith(" (close)");
}

/** The names of the root module's outputs among some nodes, sorted. */
export function outputsAmong(nodes: readonly AffectedNode[]): string[] {
  const outputs = nodes.filter(({ kind, module }) => kind === "output" && module === "");
  return outputs.map(({ address }) => address.slice("output.".length)).sort();
}
