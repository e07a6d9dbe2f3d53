import { quote } from "@tfwalk/hcl/values/quote";
import { formatResource, type ResourceAddress } from "./resource";

/** A number under `count`, a string under `for_each`, and undefined for a lone instance. */
export type InstanceKey = number | string | undefined;

export interface ModuleStep {
  readonly name: string;
  readonly key: InstanceKey;
}

/** A module instance, or a resource instance in it. In a target or a move, a missing key can stand for every key. */
export interface InstanceAddress {
  readonly module: readonly ModuleStep[];
  readonly resource?: (ResourceAddress & { readonly key: InstanceKey }) | undefined;
}

interface DeclarationAddress {
  readonly module: readonly Pick<ModuleStep, "name">[];
  readonly resource?: ResourceAddress | undefined;
}

export function formatKey(key: InstanceKey): string {
  return key === undefined ? "" : `[${typeof key === "number" ? key : quote(key)}]`;
}

/** Puts a module's address, which is empty for the root, before a name inside that module. */
export function inModule(module: string, name: string): string {
  return module === "" ? name : `${module}.${name}`;
}

export function formatChildModule(parent: string, name: string, key?: InstanceKey): string {
  return inModule(parent, `module.${name}${formatKey(key)}`);
}

export function formatInstance({ module, resource }: InstanceAddress): string {
  const path = module.reduce((parent, { name, key }) => formatChildModule(parent, name, key), "");
  return resource === undefined ? path : inModule(path, formatResource(resource) + formatKey(resource.key));
}

/** The address of the declaration: the same, with no keys. */
export function formatDeclaration({ module, resource }: DeclarationAddress): string {
  const path = module.reduce((parent, { name }) => formatChildModule(parent, name), "");
  return resource === undefined ? path : inModule(path, formatResource(resource));
}

export type ResourceInstanceAddress = InstanceAddress & { readonly resource: NonNullable<InstanceAddress["resource"]> };
