import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import type { FileSystem } from "@tfwalk/hcl/file-system";

/** For evaluation that may read nothing. `detail` says what to do instead. */
export function refusedFiles(detail: string): FileSystem {
  const refuse = (): never => {
    throw new Refusal("File access not allowed", detail);
  };
  return { status: refuse, read: refuse, readChunks: refuse, list: refuse, realPath: refuse };
}
