import { formatProviderSource, parseProviderSource } from "@tfwalk/core/addresses/provider";
import type { Config } from "@tfwalk/core/config/model";
import type { Constraint } from "@tfwalk/core/config/versions";
import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { isSystemError } from "../../system-error";
import { requirementsOf } from "../requirements";
import { isAllowed } from "../versions";
import { writeLauncher } from "./launcher";
import { notServable, servableSupplier } from "./servable";

export interface InstallOptions {
  /** The command that serves the embedded provider with this source. */
  readonly embeddedCommand: (source: string) => readonly string[];
  /** More to install, by source: the command that serves each, or null for an embedded one. */
  readonly providers?: Readonly<Record<string, readonly string[] | null>> | undefined;
}

export interface InstallResult {
  /** `folder` is relative to the configuration. */
  readonly installed: readonly { readonly source: string; readonly version: string; readonly folder: string }[];
  readonly diagnostics: readonly Diagnostic[];
}

const DEFAULT_VERSION = "0.1.0";
const FAILED = "Provider not installed";

/** Installs the embedded providers that the configuration requires, and those that `options` adds. */
export async function installPlugins(config: Config, options: InstallOptions): Promise<InstallResult> {
  const diagnostics = [...config.diagnostics];
  if (process.platform === "win32")
    diagnostics.push(error(FAILED, "Its launcher is a shell script, which Windows cannot run."));
  const requirements = requirementsOf(config);
  const required = [...requirements].filter(([, { source }]) => servableSupplier(source, false) !== undefined);
  const wanted = new Map(
    required.map(([address, { source }]) => [address, { source, command: options.embeddedCommand(address) }]),
  );
  for (const [written, command] of Object.entries(options.providers ?? {})) {
    const source = parseProviderSource(written);
    if (source === undefined)
      diagnostics.push(error(FAILED, `"${written}" is not a provider source, such as "acme/names".`));
    else if (command === null && servableSupplier(source, false) === undefined) diagnostics.push(notServable(written));
    else wanted.set(formatProviderSource(source), { source, command: command ?? options.embeddedCommand(written) });
  }
  if (hasErrors(diagnostics)) return { installed: [], diagnostics };

  const installed: InstallResult["installed"][number][] = [];
  for (const [address, { source, command }] of wanted) {
    const version = chooseVersion(requirements.get(address)?.constraints ?? []);
    if (version === undefined) {
      diagnostics.push(
        error(FAILED, `No version of ${address} meets the constraints of all the modules that require it.`),
      );
      continue;
    }
    try {
      installed.push({
        source: address,
        version,
        folder: await writeLauncher(config.directory, source, version, command),
      });
    } catch (failure) {
      if (!isSystemError(failure)) throw failure;
      diagnostics.push(error(FAILED, `The launcher of ${address} cannot be written: ${failure.message}.`));
    }
  }
  return { installed, diagnostics };
}

/** Whatever version the configuration asks for, tfwalk's provider stands in for it. */
function chooseVersion(constraints: readonly Constraint[]): string | undefined {
  const candidates = constraints.flatMap(({ version: { numbers, prerelease } }) => {
    const [major = 0, minor = 0, patch = 0] = numbers;
    return [
      `${major}.${minor}.${patch}${prerelease === undefined ? "" : `-${prerelease}`}`,
      `${major}.${minor}.${patch + 1}`,
    ];
  });
  return [DEFAULT_VERSION, ...candidates, "0.0.1"].find(
    (version) => version !== "0.0.0" && isAllowed(version, constraints),
  );
}
