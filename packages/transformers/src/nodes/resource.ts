import { formatDeclaration, inModule } from "@tfwalk/core/addresses/instance";
import type { ModuleTree } from "@tfwalk/core/config/model";
import type { Draft } from "@tfwalk/core/graph/draft";
import { appendTo } from "@tfwalk/core/lists";
import { ResourceNode, type PlacedImport } from "@tfwalk/core/nodes/resource";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

/** An `import` block has no vertex: the resource that it imports takes on its references. */
export class ResourceTransformer implements StandardTransformer {
  readonly name = "ResourceTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    const imports = importsByResource(draft.config.root);
    for (const tree of draft.config.modules.values()) {
      for (const [name, resource] of tree.module.resources) {
        draft.addVertex(new ResourceNode(tree, resource, imports.get(inModule(tree.path, name)) ?? []));
      }
    }
    return [];
  }
}

function importsByResource(root: ModuleTree): Map<string, PlacedImport[]> {
  const imports = new Map<string, PlacedImport[]>();
  for (const block of root.module.imports) appendTo(imports, formatDeclaration(block.to), { root, block });
  return imports;
}
