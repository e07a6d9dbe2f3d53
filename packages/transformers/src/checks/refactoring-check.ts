import { formatInstance } from "@tfwalk/core/addresses/instance";
import { formatResource } from "@tfwalk/core/addresses/resource";
import type { Import, ModuleTree, Removal } from "@tfwalk/core/config/model";
import type { Draft } from "@tfwalk/core/graph/draft";
import { rootNode } from "@tfwalk/core/nodes/close";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { distinct } from "@tfwalk/hcl/diagnostics/distinct";
import type { StandardTransformer } from "../standard";

/** Finds the `removed` and `import` blocks that fail a plan. They have no vertex, so their errors are the root's. */
export class RefactoringCheckTransformer implements StandardTransformer {
  readonly name = "RefactoringCheckTransformer";

  transform({ config: { modules }, planErrors }: Draft): readonly Diagnostic[] {
    const found = distinct([
      ...[...modules.values()].flatMap((tree) => tree.module.removals.flatMap((removal) => stillExists(removal, tree))),
      ...[...modules.values()].flatMap((tree) => tree.module.imports.flatMap((block) => missingTarget(block, tree))),
    ]);
    if (found.length > 0) planErrors.byVertex.set(rootNode.id, found);
    return [];
  }
}

function stillExists({ from, range }: Removal, tree: ModuleTree): Diagnostic[] {
  const owner = modulesAlong(tree, from.module)[from.module.length];
  if (owner === undefined) return [];
  if (from.resource !== undefined && !owner.module.resources.has(formatResource(from.resource))) return [];
  const summary = `Removed ${from.resource === undefined ? "module" : "resource"} block still exists`;
  return [error(summary, `${formatInstance(from)} is still declared. Delete its block, or this one.`, range)];
}

function missingTarget({ to, range }: Import, tree: ModuleTree): Diagnostic[] {
  const trees = modulesAlong(tree, to.module);
  const target = trees[to.module.length]?.module.resources.get(formatResource(to.resource));
  if (target?.address.mode === "managed" || trees.some(({ opaque }) => opaque !== undefined)) return [];
  const detail = `There is no resource block for ${to.range.text} to import into. Write one, or correct the address.`;
  return [error("Configuration for import target does not exist", detail, range)];
}

/** `start`, and then each module on the path that is declared. */
function modulesAlong(start: ModuleTree, path: readonly { readonly name: string }[]): ModuleTree[] {
  const trees = [start];
  for (const { name } of path) {
    const child = trees.at(-1)?.children.get(name);
    if (child === undefined) break;
    trees.push(child);
  }
  return trees;
}
