import type { Referenceable } from "../addresses/reference";
import { formatResource, type ResourceAddress } from "../addresses/resource";
import type { Import, ModuleTree, Resource } from "../config/model";
import { sitesIn, type Site } from "../references/scan";
import { realBody } from "../schemas/real-body";
import type { ResourceSchema } from "../schemas/schema";
import type {
  GraphNodeDeclarer,
  GraphNodeProviderConsumer,
  GraphNodePrunable,
  GraphNodeReferenceable,
  GraphNodeTargetable,
  ProviderRequest,
  Retention,
  Selectable,
  Work,
} from "./capabilities";
import { ConfigNode } from "./config-node";

/** An `import` block, with the module that its names and its address start from. */
export interface PlacedImport {
  readonly root: ModuleTree;
  readonly block: Import;
}

export interface ResourceService {
  plan(node: ResourceNode): Work;
}

export function kindOfResource({ mode }: ResourceAddress): "resource" | "data" | "ephemeral" {
  return mode === "managed" ? "resource" : mode;
}

/** What the vertices of a resource block have in common, in a plan and in an apply. */
export abstract class ResourceBlockNode
  extends ConfigNode
  implements GraphNodeDeclarer, GraphNodeReferenceable, GraphNodeProviderConsumer, GraphNodeTargetable
{
  readonly kind: "resource" | "data" | "ephemeral";
  readonly declaration: Resource;
  readonly schema: ResourceSchema | undefined;

  constructor(tree: ModuleTree, resource: Resource, schema: ResourceSchema | undefined) {
    super(tree, formatResource(resource.address), " (expand)", resource);
    this.kind = kindOfResource(resource.address);
    this.declaration = resource;
    this.schema = schema;
  }

  get resourceType(): string {
    return this.declaration.address.type;
  }

  get referencedIn(): string {
    return this.module;
  }

  referencedAs(): readonly Referenceable[] {
    return [{ kind: "resource", resource: this.declaration.address }];
  }

  /** With a schema, an argument that the type does not have makes no edge. */
  sites(): readonly Site[] {
    const { tree, declaration, schema } = this;
    const sites = sitesIn(tree, declaration);
    const syntax = schema === undefined ? declaration.body : realBody(declaration.body, schema.block);
    if (syntax === declaration.body) return sites;
    return sites.map((site) => (site.syntax === declaration.body ? { syntax, tree, via: site.via } : site));
  }

  providedBy(): ProviderRequest {
    return { kind: "written", tree: this.tree, resource: this.declaration };
  }

  selectableAs(): Selectable {
    return { declaration: this.address };
  }
}

/** Plans every instance of a resource block. */
export class ResourceNode extends ResourceBlockNode {
  readonly imports: readonly PlacedImport[];

  constructor(
    tree: ModuleTree,
    resource: Resource,
    schema: ResourceSchema | undefined,
    imports: readonly PlacedImport[],
  ) {
    super(tree, resource, schema);
    this.imports = imports;
  }

  override sites(): readonly Site[] {
    const own = super.sites();
    return this.imports.length === 0
      ? own
      : [...own, ...this.imports.flatMap(({ root, block }) => sitesIn(root, block))];
  }

  walk({ resources }: { readonly resources: ResourceService }): Work {
    return resources.plan(this);
  }
}

/** In an apply, it only counts the instances. Each that changes has a vertex of its own. */
export class ResourceExpandNode extends ResourceBlockNode implements GraphNodePrunable {
  readonly bookkeeping = true;

  override sites(): readonly Site[] {
    return super.sites().filter(({ via }) => via !== "destroy-provisioner");
  }

  retention(): Retention {
    return "expansion";
  }
}
