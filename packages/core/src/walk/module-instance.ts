import type { Value } from "@tfwalk/hcl/values/value";
import { formatChildModule, type InstanceKey, type ModuleStep } from "../addresses/instance";
import type { ModuleTree, Resource } from "../config/model";
import type { CallInstances } from "./call-instances";
import { LONE, type Expansion, type Iteration } from "./expansion";
import type { Certainty, Outcome } from "./resources/outcome";

export interface ResourceInstances {
  readonly expansion: Expansion;
  /** Built once, so that reading one instance never costs the size of the whole. */
  readonly value: Value;
  /** Its type's attributes are all known. */
  readonly isExact: boolean;
  /** Kept only where there is a state, for `replace_triggered_by`. */
  readonly outcomes: ReadonlyMap<InstanceKey, Outcome> | undefined;
  /** Whether any instance is updated or replaced. */
  readonly changes: Certainty;
}

/** One instance of a module, with the values that the walk has computed in it so far. */
export class ModuleInstance {
  readonly tree: ModuleTree;
  readonly parent: ModuleInstance | undefined;
  /** Its place in the call's `count` or `for_each`. */
  readonly iteration: Iteration;
  readonly address: string;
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
  }

  get steps(): ModuleStep[] {
    const name = this.tree.caller?.call.name;
    return name === undefined ? [] : [...(this.parent?.steps ?? []), { name, key: this.iteration.key }];
  }

  /** This instance, or the one above it, that belongs to `tree`. */
  ancestorIn(tree: ModuleTree): ModuleInstance | undefined {
    return this.tree === tree ? this : this.parent?.ancestorIn(tree);
  }
}
