import type { Reference } from "@tfwalk/core/addresses/reference";
import { traversalsIn } from "@tfwalk/core/config/blocks/names";
import type { ModuleTree } from "@tfwalk/core/config/model";
import type { Draft } from "@tfwalk/core/graph/draft";
import { isReferencer, type GraphNodeReferencer } from "@tfwalk/core/nodes/capabilities";
import { ConfigNode } from "@tfwalk/core/nodes/config-node";
import type { Site } from "@tfwalk/core/references/scan";
import { warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { visitUses } from "@tfwalk/hcl/syntax/visit";
import type { StandardTransformer } from "../standard";
import { faultOf, type Suggest } from "./reference-faults";

/** Each suggestion reads every name of a module, so only this many mistakes get one. */
const SUGGESTIONS = 100;

/** Finds the references that leave the graph whole but fail a plan. */
export class ReferenceCheckTransformer implements StandardTransformer {
  readonly name = "ReferenceCheckTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    const checker = new ReferenceChecker(draft);
    for (const { value: node } of draft.graph.vertices) if (isReferencer(node)) checker.check(node);
    return [];
  }
}

class ReferenceChecker {
  readonly #draft: Draft;
  /** The calls of one module share its ranges, and through this, one diagnostic for each mistake. */
  readonly #reported = new Map<Range, Diagnostic>();
  readonly #guarded = new Map<ConfigNode, ReadonlySet<Range>>();
  #suggestions = 0;
  readonly #suggest: Suggest = (name, candidates, prefix) =>
    this.#suggestions++ < SUGGESTIONS ? didYouMean(name, candidates, prefix) : "";

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  check(node: GraphNodeReferencer): void {
    const faults = node instanceof ConfigNode ? node.uses().malformed.slice() : [];
    for (const reference of node.references()) {
      const tree = this.#draft.config.modules.get(reference.module ?? node.module);
      if (tree === undefined || reference.via === "foreign") continue;
      const fault = this.#faultOf(reference, node, tree);
      if (fault !== undefined) faults.push(fault);
      else if (reference.subject.kind === "module-output") this.#checkOutput(reference, node, tree);
    }
    if (faults.length > 0) this.#record(node, faults);
  }

  /** OpenTofu looks at the content of a `dynamic` block only once that has an element, except for self-references. */
  #record(node: GraphNodeReferencer, faults: readonly Diagnostic[]): void {
    const contents = node instanceof ConfigNode ? node.sites().flatMap(({ syntax }) => dynamicContents(syntax)) : [];
    const certain: Diagnostic[] = [];
    for (const fault of faults) {
      const { range, summary } = fault;
      if (range === undefined || summary.startsWith("Self-") || !isWithin(range, contents)) {
        certain.push(fault);
      } else {
        this.#draft.latentFaults.set(range, fault);
        this.#draft.doubts.push(fault);
      }
    }
    if (certain.length > 0) this.#draft.faults.set(node.id, certain);
  }

  #faultOf(reference: Reference, node: GraphNodeReferencer, { module }: ModuleTree): Diagnostic | undefined {
    const fault = faultOf({ reference, node, module }, this.#suggest);
    if (fault === undefined || reference.range === undefined) return fault;
    const first = this.#reported.get(reference.range) ?? fault;
    this.#reported.set(reference.range, first);
    return first;
  }

  /** A missing output is an error only when it is evaluated, and `try` may be there to catch it. */
  #checkOutput({ subject, range }: Reference, node: GraphNodeReferencer, tree: ModuleTree): void {
    if (subject.kind !== "module-output") return;
    const child = tree.children.get(subject.module);
    if (child === undefined || child.opaque !== undefined || child.module.outputs.has(subject.name)) return;
    if (range !== undefined && node instanceof ConfigNode && this.#isGuarded(node, range)) return;
    const near = this.#suggest(subject.name, child.module.outputs.keys());
    this.#draft.doubts.push(
      warning("Unsupported attribute", `module.${subject.module} has no output "${subject.name}".${near}`, range),
    );
  }

  #isGuarded(node: ConfigNode, range: Range): boolean {
    const guarded = this.#guarded.get(node) ?? guardedIn(node);
    this.#guarded.set(node, guarded);
    return guarded.has(range);
  }
}

function dynamicContents(syntax: Site["syntax"]): Range[] {
  if (!("blocks" in syntax)) return [];
  return syntax.blocks.flatMap(({ type, body }) =>
    type === "dynamic" ? body.blocks.map((content) => content.body.range) : dynamicContents(body),
  );
}

/** The references that stand inside `try` or `can`. */
function guardedIn(node: ConfigNode): ReadonlySet<Range> {
  const guarded = new Set<Range>();
  for (const { syntax } of node.sites()) {
    visitUses(syntax, {
      traversal: () => undefined,
      call: (call) => {
        if (/^(core::)?(try|can)$/.test(call.name)) for (const { range } of traversalsIn(call)) guarded.add(range);
      },
    });
  }
  return guarded;
}

function isWithin({ source, startOffset }: Range, others: readonly Range[]): boolean {
  return others.some(
    (other) => other.source === source && other.startOffset <= startOffset && startOffset < other.endOffset,
  );
}
