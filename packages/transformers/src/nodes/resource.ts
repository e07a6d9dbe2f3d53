import { formatDeclaration, inModule } from "@tfwalk/core/addresses/instance";
import { hasStore } from "@tfwalk/core/config/blocks/resource";
import type { ModuleTree } from "@tfwalk/core/config/model";
import { sourceOf } from "@tfwalk/core/config/provider-source";
import type { Draft } from "@tfwalk/core/graph/draft";
import { appendTo } from "@tfwalk/core/lists";
import { ResourceExpandNode, ResourceNode, type PlacedImport } from "@tfwalk/core/nodes/resource";
import { schemaOf } from "@tfwalk/core/schemas/lookup";
import { NONE } from "@tfwalk/hcl/compact";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

/** An `import` block has no vertex: the resource that it imports takes on its references. */
export class ResourceTransformer implements StandardTransformer {
  readonly name = "ResourceTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    const { schemas, operation } = draft.inputs;
    const imports = importsByResource(draft.config.modules.values());
    for (const tree of draft.config.modules.values()) {
      for (const [name, resource] of tree.module.resources) {
        const schema = hasStore(resource)
          ? undefined
          : schemaOf(schemas, sourceOf(tree.module, resource.provider.name), resource.address);
        draft.addVertex(
          operation.kind === "plan"
            ? new ResourceNode(
                tree,
                resource,
                schema,
                (imports.size === 0 ? undefined : imports.get(inModule(tree.path, name))) ?? NONE,
              )
            : new ResourceExpandNode(tree, resource, schema),
        );
      }
    }
    return [];
  }
}

function importsByResource(trees: Iterable<ModuleTree>): Map<string, PlacedImport[]> {
  const imports = new Map<string, PlacedImport[]>();
  for (const tree of trees) {
    for (const block of tree.module.imports)
      appendTo(imports, inModule(tree.path, formatDeclaration(block.to)), { root: tree, block });
  }
  return imports;
}
