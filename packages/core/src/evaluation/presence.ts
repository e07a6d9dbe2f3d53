import type { InstanceAddress, ModuleStep } from "../addresses/instance";
import { findResource } from "../config/find-resource";
import type { Resource } from "../config/model";
import { hasKey, type Expansion } from "./expansion";
import type { ModuleInstance } from "./module-instance";

/** Whether the configuration, as the walk expanded it, has an instance. */
export type Presence =
  | { readonly kind: "present" }
  /** `resource` is the block, where only the instance is gone. */
  | { readonly kind: "absent"; readonly resource?: Resource | undefined }
  /** It is inside an opaque or mocked module, or a block whose instances are deferred. */
  | { readonly kind: "unknown" }
  /** Its block failed, was skipped, or was left out by targeting. */
  | { readonly kind: "not-reached" };

export function presenceOf(address: InstanceAddress, start: ModuleInstance): Presence {
  let instance = start;
  for (const [at, { name, key }] of address.module.entries()) {
    if (!instance.tree.module.moduleCalls.has(name)) return { kind: "absent" };
    const call = instance.calls.get(name);
    const child = call?.instances.get(key);
    if (call === undefined || child === undefined) return missingFrom(call?.expansion, declaredAt(address, start));
    const isLast = at === address.module.length - 1 && address.resource === undefined;
    if (!isLast && !call.isTransparent(child)) return { kind: "unknown" };
    instance = child;
  }
  if (address.resource === undefined) return { kind: "present" };
  const resource = findResource(instance.tree.module, address.resource);
  if (resource === undefined) return { kind: "absent" };
  const expansion = instance.resources.get(resource)?.expansion;
  return expansion && hasKey(expansion, address.resource.key) ? { kind: "present" } : missingFrom(expansion, resource);
}

function missingFrom(expansion: Expansion | undefined, resource: Resource | undefined): Presence {
  if (expansion === undefined) return { kind: "not-reached" };
  return expansion.kind === "deferred" ? { kind: "unknown" } : { kind: "absent", resource };
}

function declaredAt({ module, resource }: InstanceAddress, start: ModuleInstance): Resource | undefined {
  const tree = module.reduce<ModuleInstance["tree"] | undefined>(
    (parent, { name }) => parent?.children.get(name),
    start.tree,
  );
  return resource && tree && findResource(tree.module, resource);
}

/** Undefined where the walk has made no such module instance. */
export function instanceAt(steps: readonly ModuleStep[], start: ModuleInstance): ModuleInstance | undefined {
  return steps.reduce<ModuleInstance | undefined>(
    (parent, { name, key }) => parent?.calls.get(name)?.instances.get(key),
    start,
  );
}
