import { enclosingAddresses } from "../addresses/contains";
import type { InstanceAddress, ResourceInstanceAddress } from "../addresses/instance";
import { findResource } from "../config/find-resource";
import type { Config, ModuleTree, Removal, Resource } from "../config/model";
import { keylessEnd } from "./move-index";

/** What the configuration has at the address of a stored object, whatever the keys. */
export type Placement =
  | { readonly kind: "declared"; readonly tree: ModuleTree; readonly resource: Resource }
  /** It lies in a module whose files are not available. */
  | { readonly kind: "opaque"; readonly tree: ModuleTree }
  | { readonly kind: "removed"; readonly hasModule: boolean };

export function placementOf({ module, resource: address }: ResourceInstanceAddress, { root }: Config): Placement {
  let tree = root;
  for (const { name } of module) {
    const child = tree.children.get(name);
    if (child === undefined) return { kind: "removed", hasModule: false };
    if (child.opaque !== undefined) return { kind: "opaque", tree: child };
    tree = child;
  }
  const resource = findResource(tree.module, address);
  return resource === undefined ? { kind: "removed", hasModule: true } : { kind: "declared", tree, resource };
}

/** Gives a function that finds the `removed` block that covers an address. */
export function removalFinder(config: Config): (address: InstanceAddress) => Removal | undefined {
  const trees = [...config.modules.values()];
  const removals = new Map(
    trees.flatMap((tree) => tree.module.removals.map((block) => [keylessEnd(tree, block.from), block] as const)),
  );
  return (address) =>
    removals.size === 0
      ? undefined
      : enclosingAddresses(address)
          .map((outer) => removals.get(outer))
          .find(Boolean);
}
