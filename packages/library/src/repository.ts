// The part of the main entry point that deals with git and with several root modules.
export {
  affected,
  affectedRoots,
  type AffectedNode,
  type AffectedOptions,
  type AffectedResult,
  type AffectedRootsOptions,
  type AffectedRootsResult,
  type Cause,
} from "./api/affected";
