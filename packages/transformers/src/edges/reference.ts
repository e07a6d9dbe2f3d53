import type { DeclaredSubject, Reference } from "@tfwalk/core/addresses/reference";
import type { Draft, DraftVertex } from "@tfwalk/core/graph/draft";
import type { EdgeReason } from "@tfwalk/core/graph/graph";
import { appendTo } from "@tfwalk/core/lists";
import { isReferenceable, isReferencer, type GraphNode } from "@tfwalk/core/nodes/capabilities";
import type { WrittenReference } from "@tfwalk/core/references/scan";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { limitExceeded } from "@tfwalk/hcl/limits";
import { InstanceTargets } from "../apply/instance-targets";
import type { StandardTransformer } from "../standard";

/** Such edges number references times outputs, so a small input can ask for more than fit in memory. */
const WHOLE_MODULE_EDGES_PER_VERTEX = 3;

/** By the path of a module, by `groupOf`, and then by name. Building and hashing a whole address would cost more. */
type Declarations = Map<string, Map<string, Map<string, DraftVertex[]>>>;

/** A vertex never waits for itself, and a name that is not declared makes no edge. Both fail only a plan. */
export class ReferenceTransformer implements StandardTransformer {
  readonly name = "ReferenceTransformer";

  transform({ graph, config, inputs: { operation, without } }: Draft): readonly Diagnostic[] {
    const instances = operation.kind === "plan" ? undefined : new InstanceTargets(graph);
    const declarations = indexDeclarations(graph.vertices);
    const limit = config.limits.vertices;
    let wholeModuleEdges = 0;
    for (const vertex of graph.vertices) {
      const node = vertex.value;
      if (!isReferencer(node)) continue;
      const references = node.references();
      const own = references.length === 0 ? undefined : declarations.get(node.module);
      for (let at = 0; at < references.length; at++) {
        const reference = references[at] as Reference;
        if (reference.subject.kind === "function" || (without !== undefined && reference.range === without)) continue;
        const groups = reference.module === undefined ? own : declarations.get(reference.module);
        const targets = groups?.get(groupOf(reference.subject))?.get(nameOf(reference.subject));
        if (targets === undefined) continue;
        if (reference.subject.kind === "module") {
          wholeModuleEdges += targets.length;
          if (wholeModuleEdges > WHOLE_MODULE_EDGES_PER_VERTEX * limit) throw tooManyEdges(node, limit);
        }
        const reason = reasonFor(reference, node);
        if (instances !== undefined && reference.subject.kind === "resource") {
          const { key } = reference as Partial<WrittenReference>;
          const { hub, isOneInstance } = instances.find(node, targets[0]?.value.address ?? "", key);
          if (hub !== undefined) graph.connect(vertex, hub, reason);
          if (isOneInstance) continue;
        }
        for (const target of targets) if (target !== vertex) graph.connect(vertex, target, reason);
      }
    }
    return [];
  }
}

function tooManyEdges({ address }: GraphNode, limit: number): Refusal {
  const counted = `A reference to a whole module has an edge to each of its outputs, and ${WHOLE_MODULE_EDGES_PER_VERTEX} such edges count as a vertex.`;
  return limitExceeded("vertices", limit, `${counted} At ${address}, their number`);
}

function indexDeclarations(vertices: readonly DraftVertex[]): Declarations {
  const declarations: Declarations = new Map();
  for (const vertex of vertices) {
    const node = vertex.value;
    if (!isReferenceable(node)) continue;
    const groups = mapAt(declarations, node.referencedIn);
    for (const subject of node.referencedAs()) {
      if (subject.kind !== "function") appendTo(mapAt(groups, groupOf(subject)), nameOf(subject), vertex);
    }
  }
  return declarations;
}

function mapAt<Entry>(maps: Map<string, Map<string, Entry>>, key: string): Map<string, Entry> {
  let map = maps.get(key);
  if (map === undefined) maps.set(key, (map = new Map<string, Entry>()));
  return map;
}

/** No resource type has a space, so no other group can equal one. */
const GROUPS = { variable: " var", local: " local", symbols: " symbols", module: " module" };

function groupOf(subject: DeclaredSubject): string {
  if (subject.kind === "module-output") return `output ${subject.module}`;
  if (subject.kind !== "resource") return GROUPS[subject.kind];
  const { mode, type } = subject.resource;
  return mode === "managed" ? type : `${mode} ${type}`;
}

function nameOf(subject: DeclaredSubject): string {
  return subject.kind === "resource" ? subject.resource.name : subject.name;
}

function reasonFor(reference: Reference, node: GraphNode): EdgeReason {
  const kind = reference.via === "depends_on" ? "depends-on" : "reference";
  const range = reference.range ?? node.range;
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
  if (via === "validation") return `Whatever reads ${node.address} waits for its validation, and so for this.`;
  if (via === "import") return "A resource waits for what its import block refers to.";
  if (via !== undefined && via !== "foreign" && node.kind === "module")
    return `${via} on a module holds back everything inside it.`;
  return undefined;
}
