import type { Reference } from "@tfwalk/core/addresses/reference";
import type { ModuleTree } from "@tfwalk/core/config/model";
import { traversalsIn } from "@tfwalk/core/decoding/names";
import type { Draft } from "@tfwalk/core/graph/draft";
import {
  hasSyntax,
  isReferencer,
  type GraphNodeReferencer,
  type GraphNodeWithSyntax,
} from "@tfwalk/core/nodes/capabilities";
import type { Site } from "@tfwalk/core/references/scan";
import { warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { visitUses } from "@tfwalk/hcl/syntax/visit";
import type { StandardTransformer } from "../standard";
import { errorOf, type Suggest } from "./reference-errors";

/** Each suggestion reads every name of a module, so only this many errors get one. */
const SUGGESTIONS = 100;

/** Finds the references that leave the graph whole but fail a plan. */
export class ReferenceCheckTransformer implements StandardTransformer {
  readonly name = "ReferenceCheckTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    const checker = new ReferenceChecker(draft);
    for (const { value: node } of draft.notable?.doubtful ?? draft.graph.vertices)
      if (isReferencer(node)) checker.check(node);
    return [];
  }
}

class ReferenceChecker {
  readonly #draft: Draft;
  /** The calls of one module share its ranges, and through this, one diagnostic for each error. */
  readonly #reported = new Map<Range, Diagnostic>();
  readonly #guarded = new Map<GraphNodeWithSyntax, ReadonlySet<Range>>();
  #suggestions = 0;
  readonly #suggest: Suggest = (name, candidates, prefix) =>
    this.#suggestions++ < SUGGESTIONS ? didYouMean(name, candidates, prefix) : "";

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  check(node: GraphNodeReferencer): void {
    const errors = hasSyntax(node) ? node.uses().malformed.slice() : [];
    const references = node.references();
    for (let at = 0; at < references.length; at++) {
      const reference = references[at] as Reference;
      const tree = this.#draft.config.modules.get(reference.module ?? node.module);
      if (tree === undefined || reference.via === "foreign") continue;
      const found = this.#errorOf(reference, node, tree);
      if (found !== undefined) errors.push(found);
      else if (reference.subject.kind === "module-output") this.#checkOutput(reference, node, tree);
    }
    if (errors.length > 0) this.#record(node, errors);
  }

  /** OpenTofu looks at the content of a `dynamic` block only once that has an element, except for self-references. */
  #record(node: GraphNodeReferencer, errors: readonly Diagnostic[]): void {
    const contents = hasSyntax(node) ? node.sites().flatMap(({ syntax }) => dynamicContents(syntax)) : [];
    const certain: Diagnostic[] = [];
    for (const found of errors) {
      const { range, code } = found;
      if (range === undefined || code === "self-referential-block" || !isWithin(range, contents)) {
        certain.push(found);
      } else {
        this.#draft.planErrors.ifEvaluated.set(range, found);
        this.#draft.planErrors.possible.push(found);
      }
    }
    if (certain.length > 0) this.#draft.planErrors.byVertex.set(node.id, certain);
  }

  #errorOf(reference: Reference, node: GraphNodeReferencer, { module }: ModuleTree): Diagnostic | undefined {
    const found = errorOf({ reference, node, module }, this.#suggest);
    if (found === undefined || reference.range === undefined) return found;
    const first = this.#reported.get(reference.range) ?? found;
    this.#reported.set(reference.range, first);
    return first;
  }

  /** A missing output is an error only when it is evaluated, and `try` may be there to catch it. */
  #checkOutput({ subject, range }: Reference, node: GraphNodeReferencer, tree: ModuleTree): void {
    if (subject.kind !== "module-output") return;
    const child = tree.children.get(subject.module);
    if (child === undefined || child.opaque !== undefined || child.module.outputs.has(subject.name)) return;
    if (range !== undefined && hasSyntax(node) && this.#isGuarded(node, range)) return;
    const near = this.#suggest(subject.name, child.module.outputs.keys());
    this.#draft.planErrors.possible.push(
      warning("Unsupported attribute", `module.${subject.module} has no output "${subject.name}".${near}`, range),
    );
  }

  #isGuarded(node: GraphNodeWithSyntax, range: Range): boolean {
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
function guardedIn(node: GraphNodeWithSyntax): ReadonlySet<Range> {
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
