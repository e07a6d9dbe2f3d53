import type { ModuleTree } from "@tfwalk/core/config/model";
import type { Draft } from "@tfwalk/core/graph/draft";
import { isReferencer } from "@tfwalk/core/nodes/capabilities";
import { isCalled, type CalledTree } from "@tfwalk/core/nodes/module";
import { OpaqueArgumentNode, OpaqueOutputNode } from "@tfwalk/core/nodes/opaque";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { ProviderResolver } from "../providers/resolver";
import type { StandardTransformer } from "../standard";

/**
 * Stands in for the modules whose files are not available: a vertex for each argument, and for each output in use.
 * Which output reads which argument is unknown, so assumed edges join them all. Those lead through the module's
 * `(close)`, which waits for the arguments already, and so their number stays linear.
 */
export class OpaqueModuleTransformer implements StandardTransformer {
  readonly name = "OpaqueModuleTransformer";
  readonly #providers: ProviderResolver;

  constructor(providers: ProviderResolver) {
    this.#providers = providers;
  }

  transform(draft: Draft): readonly Diagnostic[] {
    const opaque = [...draft.config.modules.values()].filter(isOpaque);
    if (opaque.length === 0) return [];
    for (const tree of opaque) {
      for (const argument of tree.caller.call.arguments.values())
        draft.addVertex(new OpaqueArgumentNode(tree, argument));
      for (const provider of this.#providers.configurationsSeenBy(tree)) {
        assume(
          draft,
          tree,
          `${tree.path} (close)`,
          provider.id,
          "it may use any provider that it is handed or inherits",
        );
      }
    }
    addOutputsInUse(draft);
    return [];
  }
}

function isOpaque(tree: ModuleTree): tree is CalledTree {
  return tree.opaque !== undefined && isCalled(tree);
}

function addOutputsInUse(draft: Draft): void {
  for (const node of draft.nodes().filter(isReferencer)) {
    for (const { subject, module = node.module } of node.references()) {
      if (subject.kind !== "module-output") continue;
      const child = draft.config.modules.get(module)?.children.get(subject.module);
      if (child === undefined || !isOpaque(child)) continue;
      const output = new OpaqueOutputNode(child, subject.name);
      if (draft.graph.get(output.id) !== undefined) continue;
      draft.addVertex(output);
      assume(draft, child, output.id, `${child.path} (close)`, "each of its outputs may read any of its arguments");
    }
  }
}

function assume(draft: Draft, tree: CalledTree, from: string, to: string, consequence: string): void {
  const note = `The files of ${tree.path} are not available, so ${consequence}.`;
  draft.assumedEdges.push({ from, to, reasons: [{ kind: "assumed", range: tree.caller.call.range, note }] });
}
