import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Resource } from "../config/model";

export function cannotDestroy(address: string, { range }: Resource): Diagnostic {
  const detail = `The plan would destroy ${address}, which sets prevent_destroy. Undo the change, or drop that setting.`;
  return error("Instance cannot be destroyed", detail, range);
}
