import { formatDeclaration, formatInstance } from "../addresses/instance";
import type { Reference } from "../addresses/reference";
import type { Placement } from "../state/placement";
import type { StoredInstance } from "../state/state";
import type {
  GraphNodeProviderConsumer,
  GraphNodeReferencer,
  GraphNodeTargetable,
  ProviderRequest,
  Selectable,
  Work,
} from "./capabilities";
import { kindOfResource } from "./resource";

export interface OrphanService {
  plan(node: OrphanNode): Work;
}

/** A stored object that no instance of the configuration can stand for: its block is gone, or it is deposed. */
export class OrphanNode implements GraphNodeReferencer, GraphNodeProviderConsumer, GraphNodeTargetable {
  readonly id: string;
  readonly kind: string;
  readonly address: string;
  readonly module: string;
  readonly resourceType: string;
  readonly stored: StoredInstance;
  readonly placement: Placement;

  constructor(stored: StoredInstance, placement: Placement) {
    const { address, deposed } = stored;
    this.address = formatInstance(address);
    this.id = `${this.address} (${deposed === undefined ? "orphan" : `deposed ${deposed}`})`;
    this.kind = kindOfResource(address.resource);
    this.module = formatDeclaration({ module: address.module });
    this.resourceType = address.resource.type;
    this.stored = stored;
    this.placement = placement;
  }

  references(): readonly Reference[] {
    return [];
  }

  providedBy(): ProviderRequest | undefined {
    return providerRequestFor(this.stored, this.placement);
  }

  selectableAs(): Selectable {
    return { declaration: formatDeclaration(this.stored.address), instance: this.stored.address };
  }

  walk({ orphans }: { readonly orphans: OrphanService }): Work {
    return orphans.plan(this);
  }
}

/** For removing an object. Its block decides where there is one, and a data source just leaves the state. */
export function providerRequestFor(
  { address, provider }: Pick<StoredInstance, "address" | "provider">,
  placement: Placement,
): ProviderRequest | undefined {
  if (address.resource.mode !== "managed") return undefined;
  // Its provider block may be among the files that are not available.
  if (placement.kind === "opaque" && `${provider.module}.`.startsWith(`${placement.tree.path}.`)) return undefined;
  if (placement.kind !== "declared") return { kind: "stored", provider };
  return { kind: "written", tree: placement.tree, resource: placement.resource };
}
