import { formatResource, type ResourceAddress } from "../addresses/resource";
import { perObject } from "../per-object";
import type { Module, Resource } from "./model";

/** By type, and then by name. Most references are to these, and printing and hashing an address for each costs more. */
const managedIn = perObject(indexManaged);

export function findResource(module: Module, address: ResourceAddress): Resource | undefined {
  if (address.mode !== "managed") return module.resources.get(formatResource(address));
  return managedIn(module).get(address.type)?.get(address.name);
}

function indexManaged({ resources }: Module): Map<string, Map<string, Resource>> {
  const byType = new Map<string, Map<string, Resource>>();
  for (const resource of resources.values()) {
    const { mode, type, name } = resource.address;
    if (mode === "managed") byType.set(type, (byType.get(type) ?? new Map<string, Resource>()).set(name, resource));
  }
  return byType;
}
