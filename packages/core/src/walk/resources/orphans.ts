import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Value } from "@tfwalk/hcl/values/value";
import {
  formatDeclaration,
  formatInstance,
  formatKey,
  type InstanceAddress,
  type InstanceKey,
} from "../../addresses/instance";
import { formatStoredProvider } from "../../addresses/stored-provider";
import { CERTAIN, whyKept, type ActionReason, type Change } from "../../changes/change";
import type { Protection } from "../../changes/prevent-destroy";
import type { Config, ModuleTree, Removal, Resource } from "../../config/model";
import type { Notes } from "../../evaluation/notes";
import type { Passes } from "../../evaluation/passes";
import { instanceAt, presenceOf } from "../../evaluation/presence";
import type { Scopes } from "../../evaluation/scopes";
import type { Targeting } from "../../evaluation/targeting";
import type { BuiltGraph } from "../../graph/built";
import type { ProviderBinding } from "../../graph/function-tracker";
import type { OrphanNode, OrphanService } from "../../nodes/orphan";
import type { ResourceNode } from "../../nodes/resource";
import { schemaOf, type Schemas } from "../../schemas/lookup";
import type { ResourceSchema } from "../../schemas/schema";
import { placementOf, removalFinder } from "../../state/placement";
import type { State, StoredInstance } from "../../state/state";
import type { StateIndex } from "../../state/state-index";
import type { CallQueue } from "../providers/call-queue";
import { ProviderInstance } from "../providers/provider-instance";
import type { Providers } from "../providers/providers";
import type { ChangeLog } from "./change-log";
import { unreadableState } from "./decide";
import { addressOfProvider } from "./instance-planner";
import { protectionOf, refuseIfProtected } from "./protection";
import { NoAnswer, ProviderTalk } from "./provider-talk";
import { storedBySchema } from "./schema-only";
import { storedObject } from "./schemaless";

interface Parts {
  readonly config: Config;
  readonly built: Pick<BuiltGraph, "providers">;
  readonly schemas: Schemas;
  readonly scopes: Scopes;
  readonly passes: Passes;
  readonly notes: Notes;
  readonly providers: Providers;
  readonly queue: CallQueue;
  readonly state: StateIndex;
  readonly targeting: Targeting;
  readonly changes: ChangeLog;
  readonly showValues: boolean;
}

/** One stored object that no instance of the configuration stands for. */
interface Leaving {
  readonly stored: StoredInstance;
  readonly binding: ProviderBinding | undefined;
  /** Its block, where only the instance is gone, or the object is deposed. */
  readonly resource: Resource | undefined;
  readonly reason: ActionReason | undefined;
}

/** Decides what becomes of the objects in the state that no planned instance stands for. */
export class Orphans implements OrphanService {
  readonly #parts: Parts;
  readonly #findRemoval: (address: InstanceAddress) => Removal | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#findRemoval = removalFinder(parts.config);
  }

  async plan(node: OrphanNode): Promise<readonly Diagnostic[]> {
    const { stored, placement } = node;
    if (stored.address.resource.mode !== "managed") return [];
    const resource = placement.kind === "declared" ? placement.resource : undefined;
    const gone = stored.movedFrom === undefined ? "delete_because_no_resource_config" : "delete_because_no_move_target";
    const binding = this.#parts.built.providers.get(node);
    return this.#remove({ stored, binding, resource, reason: stored.deposed === undefined ? gone : undefined });
  }

  /** For the stored instances that a block no longer has. Its own instances must be planned already. */
  async planSurplus(node: ResourceNode): Promise<readonly Diagnostic[]> {
    const { state, scopes, targeting, changes, built, queue } = this.#parts;
    const resource = node.declaration;
    const leaving: Leaving[] = [];
    for (const stored of resource.address.mode === "managed" ? state.of(node.address) : []) {
      const { address, movedFrom } = stored;
      const { kind } = presenceOf(address, scopes.root.instance);
      if (kind === "unknown" && targeting.selects(address))
        changes.defer({ address, previousAddress: movedFrom, resource });
      if (kind !== "absent") continue;
      const hasModule = instanceAt(address.module, scopes.root.instance) !== undefined;
      // Keys in a target spare only the instances in a module that stays.
      if (hasModule && !targeting.plans(address)) continue;
      const reason = hasModule ? whySurplus(address.resource.key, resource) : "delete_because_no_module";
      leaving.push({ stored, binding: built.providers.get(node), resource, reason });
    }
    return leaving.length === 0 ? [] : (await queue.map(leaving, (one) => this.#remove(one))).flat();
  }

  /** What becomes of an object inside an opaque module cannot be told. */
  deferOpaque({ instances }: State): void {
    const { config, targeting, changes } = this.#parts;
    for (const { address, movedFrom, deposed } of instances) {
      if (address.resource.mode !== "managed" || placementOf(address, config).kind !== "opaque") continue;
      if (targeting.selects(address))
        changes.defer({ address, previousAddress: movedFrom, deposed, resource: undefined });
    }
  }

  async #remove(leaving: Leaving): Promise<readonly Diagnostic[]> {
    const { stored, resource, reason, binding } = leaving;
    const { address, deposed, movedFrom } = stored;
    const name = formatInstance(address);
    const provider = this.#providerOf(leaving);
    if (provider !== undefined && "severity" in provider) return [provider];
    const removal = this.#findRemoval(address);
    const kept = whyKept(resource, stored);
    const isForgotten = removal === undefined ? kept !== undefined : !removal.destroy;
    const source = binding?.node.source ?? stored.provider.source;
    const schema =
      provider?.resources?.schema.resource("managed", address.resource.type) ??
      schemaOf(this.#parts.schemas, source, address.resource);
    let before: Value | undefined;
    try {
      before = this.#parts.showValues ? await storedValue(stored, schema, provider) : undefined;
    } catch (thrown) {
      return [unreadableState(thrown, name, stored)];
    }
    const change: Change = {
      address,
      name,
      deposed,
      action: isForgotten ? "forget" : "delete",
      alternatives: CERTAIN,
      reason: (isForgotten ? kept : undefined) ?? reason,
      previousAddress: movedFrom,
      createsFirst: false,
      protection: await this.#protectionOf(leaving),
      provider: resource === undefined ? stored.provider : addressOfProvider(binding, provider, resource),
      resource,
      schema,
      before,
    };
    this.#parts.changes.add(change, formatDeclaration(address), formatInstance({ module: address.module }));
    if (resource === undefined || deposed !== undefined) return [];
    instanceAt(address.module, this.#parts.scopes.root.instance)
      ?.resources.get(resource)
      ?.changes.set(address.resource.key, change);
    return isForgotten ? [] : refuseIfProtected(change, this.#parts.notes);
  }

  /** A module instance that is gone has no values to evaluate it with. */
  async #protectionOf({ stored, resource }: Leaving): Promise<Protection | undefined> {
    const { scopes, passes } = this.#parts;
    if (resource?.preventDestroyIf === undefined || stored.deposed !== undefined) return undefined;
    const module = instanceAt(stored.address.module, scopes.root.instance);
    return module && passes.run(() => protectionOf(resource, scopes.root.within(module)));
  }

  /** An instance that is gone cannot evaluate its provider's key, so the state has to say which one made it. */
  #providerOf({ stored, binding, resource }: Leaving): ProviderInstance | Diagnostic | undefined {
    const { providers, scopes } = this.#parts;
    if (binding === undefined) return undefined;
    const { node, instanceKey } = binding;
    const name = formatInstance(stored.address);
    if (resource !== undefined && instanceKey !== undefined && stored.deposed === undefined) {
      const call = instanceAt(stored.address.module.slice(0, depthOf(instanceKey.child)), scopes.root.instance);
      const selected = call && providers.select(binding, scopes.root.within(call));
      if (selected !== undefined)
        return selected instanceof ProviderInstance || "severity" in selected ? selected : undefined;
    }
    const usesStoredKey = resource === undefined || resource.provider.key !== undefined || instanceKey !== undefined;
    const storedAs = formatStoredProvider({ ...stored.provider, key: undefined });
    if (resource !== undefined && usesStoredKey && storedAs !== node.address) {
      const detail = `${name} is gone from its block, which uses ${node.address}, but ${storedAs} made it. Remove the instance first, and change the provider afterwards.`;
      return error("Unable to use fallback provider from state", detail, resource.provider.range);
    }
    const key = usesStoredKey ? stored.provider.key : undefined;
    const instance = providers.instanceAt(node, key);
    if (instance !== undefined || (node.block?.forEach === undefined && key === undefined)) return instance;
    const detail = `The state has ${name}, which only ${node.address}${formatKey(key)} can destroy or forget, and that instance is gone. Put it back, apply, and remove it afterwards.`;
    return error("Provider instance not present", detail, node.block?.forEach?.range ?? node.range);
  }
}

/** A stored object as a value, read as well as its provider or its schema allows. */
export async function storedValue(
  stored: StoredInstance,
  schema: ResourceSchema | undefined,
  provider: ProviderInstance | undefined,
): Promise<Value> {
  const saved = schema && storedBySchema(stored, schema);
  if (saved !== undefined || schema === undefined || provider?.resources === undefined)
    return saved ?? storedObject(stored);
  try {
    return (await new ProviderTalk(provider, provider.resources, () => undefined, true).upgrade(stored, schema.block))
      .value;
  } catch (thrown) {
    if (thrown instanceof NoAnswer) return storedObject(stored);
    throw thrown;
  }
}

function depthOf({ caller }: ModuleTree): number {
  return caller === undefined ? 0 : 1 + depthOf(caller.tree);
}

function whySurplus(key: InstanceKey, { repetition }: Resource): ActionReason {
  if (key === undefined && repetition?.kind === "enabled") return "delete_because_enabled_false";
  if (typeof key === "number" && repetition?.kind === "count") return "delete_because_count_index";
  if (typeof key === "string" && repetition?.kind === "for_each") return "delete_because_each_key";
  return "delete_because_wrong_repetition";
}
