import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { formatProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import { filenameOf } from "@tfwalk/core/files/source";
import type { ProviderProblem } from "@tfwalk/core/providers/problem";
import type { ProviderStart } from "@tfwalk/core/providers/provider";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { executableName, PLATFORM, spellingsOf } from "../layout";
import type { PluginOptions } from "../supplier";
import { isAllowed } from "../versions";
import type { PluginContext } from "./connection";
import { LOCK_FILE, readLock, type Lock } from "./lock-file";
import { findOverride } from "./overrides";

export type Unavailable = Extract<ProviderStart, { kind: "unavailable" }>;

export interface FoundPlugin {
  readonly kind: "found";
  readonly executable: string;
  /** Undefined for a development override. */
  readonly version: string | undefined;
  readonly warning?: ProviderProblem | undefined;
}

interface Package extends FoundPlugin {
  readonly version: string;
  readonly folder: string;
}

const INSTALL = 'Run "tofu init", or name a mirror that holds it.';

/** Throws a Refusal if what is installed is not what is locked. */
export async function findPlugin(
  source: ProviderSource,
  { dataDirectory, pluginDirectories = [], constraints = [] }: PluginOptions,
  context: PluginContext,
): Promise<FoundPlugin | Unavailable> {
  const override = findOverride(source, context);
  if (override !== undefined) return overridden(source, override);
  const initialised = join(dataDirectory, "providers");
  const mirrors = pluginDirectories.map((mirror) => resolve(mirror));
  const lock = readLock(source, context);
  if (lock !== undefined) {
    // A locked prerelease was chosen on purpose, so only its release is held against the constraints.
    if (!isAllowed(lock.version, constraints) && !isAllowed(lock.version.replace(/-.*/, ""), constraints)) {
      return unavailable(
        `is locked at ${lock.version}, which this configuration rules out`,
        'Run "tofu init -upgrade".',
      );
    }
    const packages = await packagesIn([initialised, ...mirrors], [lock.source]);
    const locked = packages.filter(({ version }) => version === lock.version);
    return locked.length > 0
      ? firstMatching(locked, lock, context)
      : unavailable(`is not installed at ${lock.version}`, INSTALL);
  }
  // The user named the mirrors. What lies in the configuration's own folder starts only once it is checked.
  const packages = await packagesIn(mirrors, spellingsOf(source));
  const allowed = packages.filter(({ version }) => isAllowed(version, constraints));
  const [newest] = allowed.sort((a, b) => b.version.localeCompare(a.version, "en", { numeric: true }));
  if (newest !== undefined) return newest;
  if (packages.length > 0) return unavailable("is not installed at a version that this configuration allows", INSTALL);
  const isUnlocked = (await packagesIn([initialised], spellingsOf(source))).length > 0;
  return unavailable(isUnlocked ? `is not in ${LOCK_FILE}` : "is not installed", INSTALL);
}

async function packagesIn(mirrors: readonly string[], sources: readonly ProviderSource[]): Promise<Package[]> {
  const packages: Package[] = [];
  for (const mirror of mirrors) {
    for (const source of sources) {
      const versions = join(mirror, formatProviderSource(source));
      for (const version of await namesIn(versions)) {
        const folder = join(versions, version, PLATFORM);
        const executable = await executableIn(folder, source);
        if (executable !== undefined) packages.push({ kind: "found", version, folder, executable });
      }
    }
  }
  return packages;
}

async function overridden(source: ProviderSource, folder: string): Promise<FoundPlugin | Unavailable> {
  const executable = await executableIn(folder, source);
  if (executable === undefined) {
    return unavailable(
      `has a development override in ${folder}, which holds no ${executableName(source)}`,
      "Build it there, or remove the override from the CLI configuration.",
    );
  }
  const detail = `The CLI configuration takes ${formatProviderSource(source)} from ${folder}, so its answers may match no released version.`;
  const warning = {
    severity: "warning",
    summary: "Provider development overrides are in effect",
    detail,
    quotesNothing: true,
  } as const;
  return { kind: "found", executable, version: undefined, warning };
}

async function executableIn(folder: string, source: ProviderSource): Promise<string | undefined> {
  const name = (await namesIn(folder)).find((file) => file.split(/[_.]/, 1)[0] === executableName(source));
  return name && join(folder, name);
}

async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).sort();
}

async function firstMatching(packages: readonly Package[], { hashes }: Lock, context: PluginContext): Promise<Package> {
  const { packageHash } = await import("./package-hash");
  for (const found of packages) {
    if (hashes.length === 0 || hashes.includes(await packageHash(found.folder, context))) return found;
  }
  const folders = packages.map(({ folder }) => filenameOf(context.directory, folder)).join(" or ");
  throw new Refusal(
    "Provider plugin does not match the lock file",
    `No checksum in ${LOCK_FILE} matches ${folders}, so the plugin was not started. It has changed since it was locked, or it was locked on another platform. "tofu init" installs and locks it again.`,
  );
}

function unavailable(reason: string, advice: string): Unavailable {
  return { kind: "unavailable", reason, advice };
}
