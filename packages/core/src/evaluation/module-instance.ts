import type { Value } from "@tfwalk/hcl/values/value";
import { formatChildModule, type InstanceKey, type ModuleStep } from "../addresses/instance";
import type { Change } from "../changes/change";
import type { ModuleTree, Resource } from "../config/model";
import type { ResourceSchema } from "../schemas/schema";
import type { CallInstances } from "./call-instances";
import { LONE, type Expansion, type Iteration } from "./expansion";

export interface ResourceInstances {
  readonly expansion: Expansion;
  /** Built once, so that reading one instance never costs the size of the whole. */
  readonly value: Value;
  readonly schema: ResourceSchema | undefined;
  /** By key, those of the instances that are gone from the block included. */
  readonly changes: Map<InstanceKey, Change>;
}

/** One instance of a module, with the values that the walk has computed in it so far. */
export class ModuleInstance {
  readonly tree: ModuleTree;
  readonly parent: ModuleInstance | undefined;
  /** Its place in the call's `count` or `for_each`. */
  readonly iteration: Iteration;
  readonly address: string;
  readonly steps: readonly ModuleStep[];
  /** It is no real instance: all its names are unknown, which lets a block with no instances be checked once. */
  readonly isStandIn: boolean;
  readonly variables = new Map<string, Value>();
  readonly locals = new Map<string, Value>();
  readonly outputs = new Map<string, Value>();
  readonly resources = new Map<Resource, ResourceInstances>();
  readonly calls = new Map<string, CallInstances>();

  constructor(tree: ModuleTree, parent: ModuleInstance | undefined, iteration = LONE, isStandIn = false) {
    this.tree = tree;
    this.parent = parent;
    this.iteration = iteration;
    this.isStandIn = isStandIn;
    const name = tree.caller?.call.name;
    this.address =
      parent === undefined || name === undefined ? tree.path : formatChildModule(parent.address, name, iteration.key);
    this.steps = name === undefined ? [] : [...(parent?.steps ?? []), { name, key: iteration.key }];
  }

  /** This instance, or the one above it, that belongs to `tree`. */
  ancestorIn(tree: ModuleTree): ModuleInstance | undefined {
    return this.tree === tree ? this : this.parent?.ancestorIn(tree);
  }
}
