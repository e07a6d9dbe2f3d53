import type { AsyncLocalStorage } from "node:async_hooks";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Constraint } from "../versions";

/** A repository or an archive, in memory. Paths are relative to its top, with forward slashes. */
export interface ModulePackage {
  readonly files: ReadonlyMap<string, Uint8Array>;
  /** The target of each symbolic link, as it is written. */
  readonly links: ReadonlyMap<string, string>;
}

export interface RemoteRequest {
  /** As the configuration has it. It may hold credentials, so no message repeats it. */
  readonly source: string;
  readonly versions: readonly Constraint[];
}

export type Supplied =
  | { readonly kind: "package"; readonly content: ModulePackage; readonly subdirectory: string }
  /** The module stays opaque. `reason` is a clause with no full stop. */
  | { readonly kind: "unavailable"; readonly reason: string }
  | { readonly kind: "refused"; readonly diagnostic: Diagnostic };

/** Answers for the modules that are not installed. */
export type ModuleSupply = (request: RemoteRequest) => Supplied;

let storage: AsyncLocalStorage<ModuleSupply> | undefined;

/**
 * Lets every load that `operation` starts use `supply`. One operation may load many roots at two revisions, and they
 * must all take the same version for the same constraint.
 */
export async function withModuleSupply<Result>(
  supply: ModuleSupply,
  operation: () => Promise<Result>,
): Promise<Result> {
  const { AsyncLocalStorage } = await import("node:async_hooks");
  storage ??= new AsyncLocalStorage();
  return storage.run(supply, operation);
}

export function currentModuleSupply(): ModuleSupply | undefined {
  return storage?.getStore();
}
