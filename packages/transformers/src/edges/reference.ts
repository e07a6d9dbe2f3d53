import type { Reference } from "@tfwalk/core/addresses/reference";
import type { Cause } from "@tfwalk/core/graph/digraph";
import type { Draft, DraftVertex } from "@tfwalk/core/graph/draft";
import { Notable } from "@tfwalk/core/graph/notable";
import { hasSyntax, isReferencer, type GraphNode } from "@tfwalk/core/nodes/capabilities";
import type { WrittenReference } from "@tfwalk/core/references/scan";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { Range } from "@tfwalk/hcl/diagnostics/range";
import { limitExceeded } from "@tfwalk/hcl/limits";
import { InstanceTargets } from "../apply/instance-targets";
import { isPlainlyRight } from "../checks/reference-errors";
import type { StandardTransformer } from "../standard";
import { indexDeclarations, type Declarations, type Targets } from "./declarations";

/** Such edges number references times outputs, so a small input can ask for more than fit in memory. */
const WHOLE_MODULE_EDGES_PER_VERTEX = 3;

/** A vertex never waits for itself, and a name that is not declared makes no edge. Both fail only a plan. */
export class ReferenceTransformer implements StandardTransformer {
  readonly name = "ReferenceTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    const connector = new ReferenceConnector(draft);
    draft.graph.vertices.forEach((vertex) => connector.connectReferences(vertex));
    draft.notable = connector.notable;
    return [];
  }
}

class ReferenceConnector {
  readonly notable = new Notable();
  readonly #draft: Draft;
  readonly #declarations: ReadonlyMap<string, Declarations>;
  readonly #instances: InstanceTargets | undefined;
  #wholeModuleEdges = 0;

  constructor(draft: Draft) {
    this.#draft = draft;
    this.#declarations = indexDeclarations(draft.graph.vertices, draft.config);
    this.#instances = draft.inputs.operation.kind === "plan" ? undefined : new InstanceTargets(draft.graph);
  }

  connectReferences(vertex: DraftVertex): void {
    const node = vertex.value;
    if (!isReferencer(node)) return;
    const references = node.references();
    const own = references.length === 0 ? undefined : this.#declarations.get(node.module);
    const { without } = this.#draft.inputs;
    const { notable } = this;
    let isPlain = true;
    for (let at = 0; at < references.length; at++) {
      const reference = references[at] as Reference;
      const { subject, module } = reference;
      if (subject.kind === "function") {
        // Gathering these here spares the next step a second pass over all the references.
        notable.calls.push({ vertex, call: reference });
        isPlain &&= subject.function.kind === "provider";
        continue;
      }
      const targets = (module === undefined ? own : this.#declarations.get(module))?.find(subject);
      isPlain &&= targets !== undefined && targets.first !== vertex && isPlainlyRight(reference, targets.declaration);
      if (targets !== undefined && (without === undefined || reference.range !== without))
        this.#connect(vertex, reference, targets);
    }
    if (!hasSyntax(node)) {
      notable.doubtful.push(vertex);
      return;
    }
    const { malformed, fileCalls } = node.uses();
    if (fileCalls.length > 0) for (const call of fileCalls) notable.calls.push({ vertex, call });
    if (isPlain && malformed.length === 0) node.forgetUses?.();
    else notable.doubtful.push(vertex);
  }

  #connect(vertex: DraftVertex, reference: Reference, { first, others }: Targets): void {
    const { graph } = this.#draft;
    const node = vertex.value;
    const { kind } = reference.subject;
    if (kind === "module") this.#countWholeModuleEdges(node, 1 + (others?.length ?? 0));
    const reason = reasonFor(reference, node);
    if (kind === "resource" && this.#instances !== undefined) {
      const { key } = reference as Partial<WrittenReference>;
      const { hub, isOneInstance } = this.#instances.find(node, first.value.address, key);
      if (hub !== undefined) graph.connect(vertex, hub, reason);
      if (isOneInstance) return;
    }
    if (first !== vertex) graph.connect(vertex, first, reason);
    if (others === undefined) return;
    for (let at = 0; at < others.length; at++)
      if (others[at] !== vertex) graph.connect(vertex, others[at] as DraftVertex, reason);
  }

  #countWholeModuleEdges(node: GraphNode, count: number): void {
    const limit = this.#draft.config.limits.vertices;
    if ((this.#wholeModuleEdges += count) > WHOLE_MODULE_EDGES_PER_VERTEX * limit) throw tooManyEdges(node, limit);
  }
}

function tooManyEdges({ address }: GraphNode, limit: number): Refusal {
  const counted = `A reference to a whole module has an edge to each of its outputs, and ${WHOLE_MODULE_EDGES_PER_VERTEX} such edges count as a vertex.`;
  return limitExceeded("vertices", limit, `${counted} At ${address}, their number`);
}

function reasonFor(reference: Reference, node: GraphNode): Cause {
  const { subject, via } = reference;
  const range = reference.range ?? node.range;
  if (via === undefined && subject.kind !== "module" && range instanceof Range) return range;
  const kind = via === "depends_on" ? "depends-on" : "reference";
  const note = noteOn(reference, node);
  return note === undefined ? { kind, range } : { kind, range, note };
}

function noteOn({ subject, via }: Reference, node: GraphNode): string | undefined {
  if (subject.kind === "module") {
    return via === "depends_on"
      ? `depends_on waits for everything inside module.${subject.name}.`
      : `This counts as a reference to the whole of module.${subject.name}, so it waits for everything inside. ` +
          "Only an output that is named directly, or after a literal key, is waited for alone.";
  }
  if (via === undefined) return undefined;
  if (via === "validation") return `Whatever reads ${node.address} waits for its validation, and so for this.`;
  if (via === "import") return "A resource waits for what its import block refers to.";
  if (via !== "foreign" && node.kind === "module") return `${via} on a module holds back everything inside it.`;
  return undefined;
}
