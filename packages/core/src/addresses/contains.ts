import { formatInstance, type InstanceAddress } from "./instance";

/** Whether `instance` is `outer` or lies inside it. Only the last part of `outer` may leave its key out to mean every key. */
export function containsInstance(outer: InstanceAddress, instance: InstanceAddress): boolean {
  const { module, resource } = outer;
  const inModule = module.every(({ name, key }, at) => {
    const step = instance.module[at];
    const anyKey = key === undefined && resource === undefined && at === module.length - 1;
    return step?.name === name && (anyKey || step.key === key);
  });
  if (!inModule || resource === undefined) return inModule;
  const inner = instance.resource;
  return (
    instance.module.length === module.length &&
    inner?.mode === resource.mode &&
    inner.type === resource.type &&
    inner.name === resource.name &&
    (resource.key === undefined || resource.key === inner.key)
  );
}

export function withoutKeys({ module, resource }: InstanceAddress): InstanceAddress {
  return {
    module: module.map(({ name }) => ({ name, key: undefined })),
    resource: resource && { ...resource, key: undefined },
  };
}

/** The printed, keyless addresses of the resource and of each module around it, innermost first. */
export function enclosingAddresses(address: InstanceAddress): string[] {
  const { module, resource } = withoutKeys(address);
  const modules = module.map((_, at) => formatInstance({ module: module.slice(0, module.length - at) }));
  return resource === undefined ? modules : [formatInstance({ module, resource }), ...modules];
}
