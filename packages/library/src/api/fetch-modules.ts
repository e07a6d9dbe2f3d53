import type { LoadOptions } from "@tfwalk/core/config/load";
import type { Config } from "@tfwalk/core/config/model";
import { resolveLimits } from "@tfwalk/core/limits";
import type { ModuleFetcher } from "@tfwalk/providers/fetch/modules/fetcher";
import { flag, type Shapes } from "../arguments/shape";

export interface FetchOptions {
  /** Download the modules that are not installed. Nothing is written into the configuration. */
  readonly fetchModules?: boolean | undefined;
}

export const fetchShapes: Shapes<FetchOptions> = { fetchModules: flag };

type Settings = FetchOptions & Pick<LoadOptions, "env" | "limits">;

const fetchers = new WeakMap<Config, ModuleFetcher>();

/** Runs a load, with the modules that its options ask for. */
export async function loadFetching<Options extends Settings>(
  { fetchModules, ...options }: Options,
  load: (options: Omit<Options, "fetchModules">) => Promise<Config>,
): Promise<Config> {
  return fetchModules === true ? loadWith(await openFetcher(options), () => load(options)) : load(options);
}

/** Loads a changed form of `original`, which fetches if the original did. */
export function reloadFetching(original: Config, reload: () => Promise<Config>): Promise<Config> {
  const fetcher = fetchers.get(original);
  return fetcher === undefined ? reload() : loadWith(fetcher, reload);
}

/** Runs an operation that loads other revisions of `config`, which fetch if it did. */
export function fetchingLike<Result>(config: Config, operation: () => Promise<Result>): Promise<Result> {
  return fetchers.get(config)?.run(operation) ?? operation();
}

/** Runs an operation on many root modules. Fetched modules are in this thread's memory, so it starts no other. */
export async function fetchingForRoots<Options extends Settings, Result>(
  { fetchModules, ...options }: Options,
  operation: (options: Omit<Options, "fetchModules">) => Promise<Result>,
): Promise<Result> {
  if (fetchModules !== true) return operation(options);
  return (await openFetcher(options)).run(() => operation({ ...options, threads: 1 }));
}

async function loadWith(fetcher: ModuleFetcher, load: () => Promise<Config>): Promise<Config> {
  const config = await fetcher.run(load);
  fetchers.set(config, fetcher);
  return config;
}

async function openFetcher({ env = process.env, limits }: Settings): Promise<ModuleFetcher> {
  const { ModuleFetcher } = await import("@tfwalk/providers/fetch/modules/fetcher");
  return new ModuleFetcher({ env: { ...env }, limits: resolveLimits(limits).limits });
}
