import { error, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Resource } from "../config/model";

/** What `prevent_destroy` says: true or false, an error that counts only if an object is destroyed, or unknown offline. */
export type Protection = boolean | Diagnostic | "unknown";

/** `protection` is undefined where it was not evaluated. A warning means that OpenTofu may refuse the plan. */
export function checkDestroy(address: string, resource: Resource, protection: Protection | undefined): Diagnostic[] {
  const { range, preventDestroy, preventDestroyIf } = resource;
  const found = preventDestroyIf === undefined ? preventDestroy : (protection ?? "unknown");
  if (typeof found === "object") return [found];
  if (found === false) return [];
  if (found === "unknown") {
    const detail = `The plan would destroy ${address}, and tfwalk cannot tell whether its prevent_destroy is true.`;
    return [warning("Instance may be protected", detail, preventDestroyIf?.range)];
  }
  const detail = `The plan would destroy ${address}, which sets prevent_destroy. Undo the change, or drop that setting.`;
  return [error("Instance cannot be destroyed", detail, range)];
}
