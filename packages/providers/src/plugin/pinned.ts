import type { ProviderSource } from "@tfwalk/core/addresses/provider";
import type { Config } from "@tfwalk/core/config/model";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { nodeCrypto } from "@tfwalk/hcl/functions/digest";
import { readLock, type Lock } from "./client/lock-file";
import { launcherText } from "./launcher-text";
import { executableName } from "./layout";

/**
 * Whether the lock file pins a registry's plugin for a source that tfwalk has a stand-in for. The two can give different
 * results. What `provider install` wrote is tfwalk's own, and a lock file with no checksum does not tell.
 */
export function isPinnedToRegistry(source: ProviderSource, config: Config): boolean {
  try {
    const lock = source.host.startsWith("registry.") ? readLock(source, config) : undefined;
    return lock !== undefined && lock.hashes.length > 0 && !lock.hashes.includes(launcherHash(lock));
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

function launcherHash({ source, version }: Lock): string {
  const file = nodeCrypto().createHash("sha256").update(launcherText(source, version)).digest("hex");
  return `h1:${nodeCrypto()
    .createHash("sha256")
    .update(`${file}  ${executableName(source)}\n`)
    .digest("base64")}`;
}
