import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Referenceable } from "../addresses/reference";
import { formatResource } from "../addresses/resource";
import type { Import, ModuleTree, Resource } from "../config/model";
import type { Site } from "../references/scan";
import type { WalkContext } from "../walk/context";
import type { GraphNodeExecutable, GraphNodeReferenceable } from "./capabilities";
import { conditionSites, ConfigNode, sitesOf } from "./config-node";

/** An `import` block, with the root module, whose names it uses. */
export interface PlacedImport {
  readonly root: ModuleTree;
  readonly block: Import;
}

export class ResourceNode extends ConfigNode implements GraphNodeReferenceable, GraphNodeExecutable<WalkContext> {
  readonly kind: "resource" | "data" | "ephemeral";
  readonly resource: Resource;
  readonly imports: readonly PlacedImport[];

  constructor(tree: ModuleTree, resource: Resource, imports: readonly PlacedImport[]) {
    super(tree, formatResource(resource.address), " (expand)", resource);
    this.kind = resource.address.mode === "managed" ? "resource" : resource.address.mode;
    this.resource = resource;
    this.imports = imports;
  }

  get referencedIn(): string {
    return this.module;
  }

  referencedAs(): readonly Referenceable[] {
    return [{ kind: "resource", resource: this.resource.address }];
  }

  sites(): readonly Site[] {
    const { tree, resource } = this;
    return [
      ...sitesOf(tree, [resource.body, resource.provider.key]),
      ...sitesOf(tree, [resource.repetition?.expression], resource.repetition?.kind),
      ...sitesOf(tree, resource.dependsOn, "depends_on"),
      ...sitesOf(tree, resource.replaceTriggeredBy, "replace_triggered_by"),
      ...conditionSites(tree, resource.preconditions, "precondition"),
      ...conditionSites(tree, resource.postconditions, "postcondition"),
      ...sitesOf(tree, [resource.connection], "provisioner"),
      ...resource.provisioners.flatMap(({ body, connection }) => sitesOf(tree, [body, connection], "provisioner")),
      ...sitesOf(tree, resource.foreign, "foreign"),
      ...this.imports.flatMap(importSites),
    ];
  }

  execute({ resources }: Pick<WalkContext, "resources">): Promise<readonly Diagnostic[]> {
    return resources.plan(this);
  }
}

function importSites({ root, block }: PlacedImport): Site[] {
  const keys = [...block.to.module.map((step) => step.key), block.to.key];
  return [...sitesOf(root, [block.id, block.forEach, ...keys], "import"), ...sitesOf(root, block.foreign, "foreign")];
}
