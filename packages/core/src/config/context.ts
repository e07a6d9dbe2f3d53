import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Environment } from "@tfwalk/hcl/eval/scope";
import type { Config } from "./model";
import type { ParseCache } from "./parse-cache";

/** What is settled before the first configuration file is read. */
export interface LoadContext extends Pick<
  Config,
  "directory" | "dataDirectory" | "files" | "held" | "boundary" | "env" | "limits"
> {
  readonly environment: Environment;
  readonly cache: ParseCache;
}

export function environmentOf(
  { files, directory, env, limits }: Pick<Config, "files" | "directory" | "env" | "limits">,
  reportGap: (gap: Gap) => void,
  warn?: Environment["warn"],
): Environment {
  return { files, directory, limits, homeDirectory: env.HOME ?? env.USERPROFILE, reportGap, warn };
}
