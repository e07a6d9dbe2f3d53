import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { ResourceInstanceAddress } from "../addresses/instance";
import type { ProviderSource } from "../addresses/provider";
import type { Reference, Referenceable } from "../addresses/reference";
import type { StoredProvider } from "../addresses/stored-provider";
import type { Change } from "../changes/change";
import type { Declaration, ModuleTree, Resource } from "../config/model";
import type { Site, Uses } from "../references/scan";
import type { NodeContext } from "./node-context";

export interface GraphNode {
  /** The vertex's name in `tofu graph`, such as `module.net.output.id (expand)`. */
  readonly id: string;
  /** Such as `local` or `provider`. A transformer may bring kinds of its own. */
  readonly kind: string;
  /** The plain address, such as `module.net.output.id`. Several vertices can share one. */
  readonly address: string;
  /** The path of the module that holds it, with no keys; empty for the root. */
  readonly module: string;
  readonly range?: Range | undefined;
  /** It only keeps order, so summaries leave it out. */
  readonly bookkeeping?: boolean | undefined;
  /** For a resource, a data source or an ephemeral resource, its type, such as `aws_vpc`. */
  readonly resourceType?: string | undefined;
}

/** A node that holds expressions. It waits for what they refer to, and for the providers whose functions they call. */
export interface GraphNodeReferencer extends GraphNode {
  references(): readonly Reference[];
}

/** A node that others wait for when they refer to `referencedAs` in the module with the path `referencedIn`. */
export interface GraphNodeReferenceable extends GraphNode {
  readonly referencedIn: string;
  referencedAs(): readonly Referenceable[];
}

/** A node with work to do in the walk. An error among its diagnostics skips the nodes that wait for it. */
export interface GraphNodeExecutable<Context = NodeContext> extends GraphNode {
  execute(context: Context): readonly Diagnostic[] | Promise<readonly Diagnostic[]>;
}

// The capabilities below are those of tfwalk's own nodes. Transformers ask for these, never for a class.

export type Work = readonly Diagnostic[] | Promise<readonly Diagnostic[]>;

/** A node that the walk runs with its own services, where a node from outside gets a `NodeContext`. */
export interface GraphNodeWalkable<Services> extends GraphNode {
  walk(services: Services): Work;
}

/** A node whose references come from syntax. */
export interface GraphNodeWithSyntax extends GraphNodeReferencer {
  sites(): readonly Site[];
  uses(): Uses;
  /** Frees what `uses` found, which it finds again if it is asked. */
  forgetUses?(): void;
}

/** A node that stands for one declaration, whose expressions it holds. */
export interface GraphNodeDeclarer extends GraphNode {
  readonly declaration: Declaration;
}

export interface GraphNodeProvider extends GraphNode {
  readonly source: ProviderSource;
  /** As the configuration names it: `aws` or `aws.west`. */
  readonly localName: string;
  providerCloser(): GraphNode;
}

/** A block names its provider in the terms of its module. An object whose block is gone has only what the state says. */
export type ProviderRequest =
  | { readonly kind: "written"; readonly tree: ModuleTree; readonly resource: Resource }
  | { readonly kind: "stored"; readonly provider: StoredProvider };

export interface GraphNodeProviderConsumer extends GraphNode {
  /** Undefined where this node needs none, as the removal of a data source does. */
  providedBy(): ProviderRequest | undefined;
}

/** `start` and `end` enclose all that a module holds. A node that stands `apart` is ordered by neither. */
export interface GraphNodeModuleBoundary extends GraphNode {
  readonly moduleRole: "start" | "end" | "apart";
}

/** What `--target` and `--exclude` match against. */
export interface Selectable {
  /** The address of its block, with no keys. */
  readonly declaration: string;
  /** Set where the node is one instance. */
  readonly instance?: ResourceInstanceAddress | undefined;
  /** It stands for the unknown resources of an opaque module. */
  readonly opaque?: boolean | undefined;
}

export interface GraphNodeTargetable extends GraphNode {
  selectableAs(): Selectable | undefined;
}

/**
 * What keeps a node in the graph of an apply. A `value` stays while any expression reads it. An `expansion` stays for a
 * reader that is not a `result`. A `result`, such as a root output, always stays.
 */
export type Retention = "value" | "expansion" | "result";

export interface GraphNodePrunable extends GraphNode {
  retention(isDestroying: boolean): Retention;
}

/** What a node depends on for the order of destroys. */
export interface Dependencies {
  /** From the state. */
  readonly stored: readonly string[];
  /** Which resources that its block waits for count too. Objects whose blocks are gone count only after a refresh. */
  readonly configured: "none" | "declared" | "declared-and-removed";
}

/** One step of an apply, for one object. */
export interface GraphNodeStep extends GraphNode {
  readonly step: "create" | "update" | "destroy" | "forget" | "read" | "open" | "no-op";
  readonly change: Change;
  /** The address of its block, with no keys. */
  readonly blockAddress: string;
  /** The address of its module's instance, with keys. */
  readonly moduleInstance: string;
  readonly dependencies: Dependencies;
}

export interface GraphNodeDestroyer extends GraphNodeStep {
  /** Set where it runs after the creates that would otherwise wait for it. */
  readonly delay: Delay | undefined;
}

/** Why an object is destroyed last. */
export interface Delay {
  /** As the end of a sentence that starts with "because". */
  readonly cause: string;
  readonly range: Range | undefined;
}

export function isReferencer(node: GraphNode): node is GraphNodeReferencer {
  return "references" in node;
}

export function isReferenceable(node: GraphNode): node is GraphNodeReferenceable {
  return "referencedAs" in node;
}

export function isExecutable(node: GraphNode): node is GraphNodeExecutable {
  return "execute" in node;
}

export function hasSyntax(node: GraphNode): node is GraphNodeWithSyntax {
  return "sites" in node && "uses" in node;
}

/** The declaration that the node stands for, if any. */
export function declarationOf(node: GraphNode): Declaration | undefined {
  const { declaration } = node as Partial<GraphNodeDeclarer>;
  return declaration !== undefined && hasSyntax(node) ? declaration : undefined;
}

/** The declaration that a reference to the node names, if any. A variable's is shared by two nodes. */
export function namedBy(node: GraphNode): Declaration | undefined {
  const { declaration, variable } = node as Partial<GraphNodeDeclarer & { readonly variable: Declaration }>;
  return hasSyntax(node) ? (declaration ?? variable) : undefined;
}

export function isWalkable<Services>(node: GraphNode): node is GraphNodeWalkable<Services> {
  return "walk" in node && !isExecutable(node);
}

export function isProvider(node: GraphNode): node is GraphNodeProvider {
  return "providerCloser" in node;
}

export function isProviderConsumer(node: GraphNode): node is GraphNodeProviderConsumer {
  return "providedBy" in node;
}

export function moduleRoleOf(node: GraphNode): GraphNodeModuleBoundary["moduleRole"] | undefined {
  return (node as Partial<GraphNodeModuleBoundary>).moduleRole;
}

export function selectableOf(node: GraphNode): Selectable | undefined {
  return (node as Partial<GraphNodeTargetable>).selectableAs?.();
}

export function retentionOf(node: GraphNode, isDestroying: boolean): Retention | undefined {
  return (node as Partial<GraphNodePrunable>).retention?.(isDestroying);
}

export function isStep(node: GraphNode): node is GraphNodeStep {
  return "step" in node && "blockAddress" in node;
}

export function isDestroyer(node: GraphNode): node is GraphNodeDestroyer {
  return isStep(node) && node.step === "destroy";
}

/** It brings an object about, or at least evaluates its block. */
export function isCreator(node: GraphNode): node is GraphNodeStep {
  return isStep(node) && node.step !== "destroy" && node.step !== "forget";
}
