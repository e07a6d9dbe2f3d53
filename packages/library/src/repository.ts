// The part of the main entry point that deals with git and with several root modules.
export {
  affected,
  affectedRoots,
  type AffectedDeployment,
  type AffectedNode,
  type AffectedOptions,
  type AffectedResult,
  type AffectedRootsOptions,
  type AffectedRootsResult,
  type Cause,
  type ChangedFile,
  type RemovedDeployment,
} from "./api/affected";
export type { FetchOptions } from "./api/fetch-modules";
export {
  listRoots,
  type Deployment,
  type RepositoryOptions,
  type RootGraph,
  type RootLink,
  type RootsResult,
} from "./api/roots";
export {
  diff,
  diffRoots,
  type ArgumentDiff,
  type DeploymentDiff,
  type DiffCause,
  type DiffOptions,
  type DiffResult,
  type DiffRootsOptions,
  type DiffRootsResult,
  type DiffValue,
  type ItemDiff,
  type ResourceDiff,
} from "./api/diff";
