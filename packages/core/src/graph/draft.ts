import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { limitExceeded } from "@tfwalk/hcl/limits";
import { formatReferenceable } from "../addresses/reference";
import type { Config } from "../config/model";
import { isProvider, isReferencer, type GraphNode, type GraphNodeProvider } from "../nodes/capabilities";
import type { Schemas } from "../schemas/lookup";
import type { State } from "../state/state";
import { AddressBook } from "./address-book";
import type { PlanErrors } from "./built";
import { Digraph, reasonsOf, type Vertex } from "./digraph";
import { ProviderFunctionTracker, type ProviderBinding } from "./function-tracker";
import type { Edge, EdgeReason } from "./graph";
import type { Notable } from "./notable";
import type { Operation } from "./operation";
import type { GraphDraft } from "./transformer";

export type DraftVertex = Vertex<GraphNode>;

/** Everything but the configuration that shapes a graph. */
export interface DraftInputs {
  /** For a plan that is to be walked, after its moves. For an apply, after its refresh too. */
  readonly state: State;
  readonly schemas: Schemas;
  readonly operation: Operation;
  /** The range of a reference that is to make no edge, to try the edit that removes it. */
  readonly without?: Range | undefined;
}

/** The graph under construction, with all that the standard transformers gather for the walk. */
export class Draft implements GraphDraft {
  readonly config: Config;
  readonly inputs: DraftInputs;
  readonly graph = new Digraph<GraphNode>();
  readonly tracker = new ProviderFunctionTracker();
  readonly providers = new Map<GraphNode, ProviderBinding>();
  readonly assumedEdges: Edge[] = [];
  readonly planErrors: PlanErrors = { byVertex: new Map(), ifEvaluated: new Map(), possible: [] };
  readonly gaps: Gap[] = [];
  /** Set once references have their edges, so that later steps need not scan every vertex again. It takes in later vertices too. */
  notable: Notable | undefined;
  /** Those of provider configurations, which are few among many. */
  providerVertices: Vertex<GraphNodeProvider>[] = [];
  /** Made on the first `find`, which only transformers from outside call. */
  #addresses: AddressBook<GraphNode> | undefined;

  constructor(config: Config, inputs: DraftInputs) {
    this.config = config;
    this.inputs = inputs;
  }

  nodes(): readonly GraphNode[] {
    return this.graph.vertices.map(({ value }) => value);
  }

  edges(): readonly Edge[] {
    return this.graph.vertices.flatMap(({ id, out }) =>
      out.map((link) => ({ from: id, to: link.to.id, reasons: [...reasonsOf(link)] })),
    );
  }

  find(address: string): readonly GraphNode[] {
    return (this.#addresses ??= new AddressBook(this.nodes())).find(address);
  }

  add(node: GraphNode): void {
    checkNode(node, this.config);
    this.addVertex(node);
  }

  connect(from: GraphNode | string, to: GraphNode | string, reason: EdgeReason): void {
    if (!hasText(reason, "kind")) throw new TypeError('An edge needs a reason, such as { kind: "policy" }.');
    this.graph.connect(this.vertexOf(from), this.vertexOf(to), reason);
  }

  addVertex(node: GraphNode): DraftVertex {
    const limit = this.config.limits.vertices;
    if (this.graph.vertices.length >= limit) throw limitExceeded("vertices", limit, `The graph, at ${node.id},`);
    if (this.graph.get(node.id) !== undefined) {
      throw new Refusal("Duplicate graph vertex", `Two nodes have the id "${node.id}". Rename one of them.`);
    }
    this.#addresses?.add(node);
    const vertex = this.graph.add(node.id, node);
    this.notable?.add(vertex);
    if (isProvider(node)) this.providerVertices.push(vertex as Vertex<GraphNodeProvider>);
    return vertex;
  }

  vertexOf(node: GraphNode | string): DraftVertex {
    const id = hasText(node, "id") ? node.id : node;
    const vertex = this.graph.get(id);
    if (vertex === undefined) throw new TypeError(`No vertex has the id "${id}". Pass a node that find() returned.`);
    return vertex;
  }

  remove(vertices: ReadonlySet<DraftVertex>): void {
    if (vertices.size === 0) return;
    this.graph.remove(vertices);
    this.tracker.retainCallers((id) => this.graph.get(id) !== undefined);
    this.notable?.remove(vertices);
    this.providerVertices = this.providerVertices.filter((vertex) => !vertices.has(vertex));
    this.#addresses = undefined;
  }
}

function checkNode(node: GraphNode, { modules }: Config): void {
  for (const field of ["id", "kind", "address", "module"]) {
    if (!hasText(node, field)) throw new TypeError(`A node needs a string as its "${field}".`);
  }
  if (!modules.has(node.module)) {
    throw new TypeError(`The node "${node.id}" is in "${node.module}", which is not a module. The root module is "".`);
  }
  for (const { subject } of isReferencer(node) ? node.references() : []) {
    if (!hasText({ name: formatReferenceable(subject) }, "name")) {
      throw new TypeError(
        `The node "${node.id}" refers to a subject of the kind "${subject.kind}", which does not exist.`,
      );
    }
  }
  // graphology keeps neighbours in plain objects, where these names are taken.
  if (node.id in Object.prototype) throw new TypeError(`"${node.id}" cannot be the id of a node.`);
}

function hasText<Field extends string>(value: unknown, field: Field): value is Record<Field, string> {
  return typeof value === "object" && value !== null && typeof Reflect.get(value, field) === "string";
}
