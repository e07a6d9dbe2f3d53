import type { Limits } from "@tfwalk/core/limits";
import type { SizeLimit } from "../read-all";

export interface FetchContext {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly limits: Limits;
}

export function packageLimit({ limits }: FetchContext): SizeLimit {
  return { name: "moduleSize", bytes: limits.moduleSize };
}

/** For a server's answer that is no package. */
export function answerLimit({ limits }: FetchContext): SizeLimit {
  return { name: "fileSize", bytes: limits.fileSize };
}
