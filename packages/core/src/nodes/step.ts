import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { formatDeclaration, formatInstance, inModule } from "../addresses/instance";
import type { Reference } from "../addresses/reference";
import { formatResource } from "../addresses/resource";
import type { Change } from "../changes/change";
import { sitesIn, usesAt, type Site, type Uses } from "../references/scan";
import type {
  Delay,
  Dependencies,
  GraphNodeDestroyer,
  GraphNodeModuleBoundary,
  GraphNodeProviderConsumer,
  GraphNodeStep,
  GraphNodeTargetable,
  GraphNodeWithSyntax,
  ProviderRequest,
  Selectable,
} from "./capabilities";
import { kindOfResource } from "./resource";

/** What every step of an apply has. */
abstract class StepNode implements GraphNodeStep, GraphNodeWithSyntax, GraphNodeProviderConsumer, GraphNodeTargetable {
  abstract readonly step: GraphNodeStep["step"];
  readonly id: string;
  readonly kind: string;
  readonly address: string;
  readonly module: string;
  readonly range: Range | undefined;
  readonly resourceType: string;
  readonly change: Change;
  readonly blockAddress: string;
  readonly moduleInstance: string;
  readonly dependencies: Dependencies;

  constructor(change: Change, suffix: string, dependencies: Dependencies) {
    const { module, resource } = change.address;
    this.id = change.name + suffix;
    this.kind = kindOfResource(resource);
    this.address = change.name;
    this.module = formatDeclaration({ module });
    this.range = change.resource?.range;
    this.resourceType = resource.type;
    this.change = change;
    this.blockAddress = inModule(this.module, formatResource(resource));
    this.moduleInstance = formatInstance({ module });
    this.dependencies = dependencies;
  }

  abstract sites(): readonly Site[];
  abstract uses(): Uses;
  abstract providedBy(): ProviderRequest | undefined;

  references(): readonly Reference[] {
    return this.uses().references;
  }

  selectableAs(): Selectable {
    return { declaration: this.blockAddress, instance: this.change.address };
  }
}

/** The vertex of the block that a step takes its references and its provider from. */
export type StepBlock = GraphNodeWithSyntax & GraphNodeProviderConsumer;

/** Creates, updates, reads or opens one instance. With `no-op` it only tests the instance's conditions. */
export class InstanceStepNode extends StepNode {
  readonly step: GraphNodeStep["step"];
  readonly #block: StepBlock;

  constructor(change: Change, block: StepBlock, dependencies: Dependencies) {
    super(change, "", dependencies);
    const { action } = change;
    this.step = action === "replace" ? "create" : action === "delete" ? "destroy" : action;
    this.#block = block;
  }

  sites(): readonly Site[] {
    return this.#block.sites();
  }

  uses(): Uses {
    return this.#block.uses();
  }

  providedBy(): ProviderRequest | undefined {
    return this.#block.providedBy();
  }
}

const NO_USES: Uses = { references: [], malformed: [], fileCalls: [] };

/** What the removal of one object depends on. */
export interface Removing {
  readonly provider: ProviderRequest | undefined;
  readonly dependencies: Dependencies;
}

/** Takes one object out of the state, and leaves it in the world. */
export class ForgetNode extends StepNode {
  readonly step = "forget";
  readonly #provider: ProviderRequest | undefined;

  constructor(change: Change, { provider, dependencies }: Removing) {
    super(change, change.deposed === undefined ? " (forget)" : ` (forget deposed ${change.deposed})`, dependencies);
    this.#provider = provider;
  }

  sites(): readonly Site[] {
    return [];
  }

  uses(): Uses {
    return NO_USES;
  }

  providedBy(): ProviderRequest | undefined {
    return this.#provider;
  }
}

/** Destroys one object. Its provisioners can call provider functions, and can refer to nothing else. */
export class DestroyNode extends StepNode implements GraphNodeDestroyer, GraphNodeModuleBoundary {
  readonly step = "destroy";
  readonly moduleRole = "apart";
  readonly delay: Delay | undefined;
  readonly #provider: ProviderRequest | undefined;

  constructor(change: Change, { provider, dependencies }: Removing, delay: Delay | undefined) {
    super(change, destroySuffix(change), dependencies);
    this.delay = delay;
    this.#provider = provider;
  }

  sites(): readonly Site[] {
    if (this.#provider?.kind !== "written" || !isCurrentWhenDestroyed(this.change)) return [];
    const { tree, resource } = this.#provider;
    return resource.provisioners.length === 0
      ? []
      : sitesIn(tree, resource).filter(({ via }) => via === "destroy-provisioner");
  }

  uses(): Uses {
    const sites = this.sites();
    return sites[0] === undefined ? NO_USES : usesAt(sites, sites[0].tree);
  }

  providedBy(): ProviderRequest | undefined {
    return this.#provider;
  }
}

/** A replacement that creates first deposes the old object, and a deposed object runs no provisioner. */
export function isCurrentWhenDestroyed({ deposed, action, createsFirst }: Change): boolean {
  return deposed === undefined && !(action === "replace" && createsFirst);
}

/** OpenTofu makes up a key for an object that it is going to depose. That one is left out. */
function destroySuffix(change: Change): string {
  if (isCurrentWhenDestroyed(change)) return " (destroy)";
  return change.deposed === undefined ? " (destroy deposed)" : ` (destroy deposed ${change.deposed})`;
}
