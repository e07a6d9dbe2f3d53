import { formatProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";

/** Where `init` looks with no CLI configuration. */
const MIRROR = "terraform.d/plugins";
export const LAUNCH_SCRIPT = "serve.sh";

/** Relative to the configuration. */
export function launcherFolder(source: ProviderSource, version: string): string {
  return `${MIRROR}/${formatProviderSource(source)}/${version}`;
}

/**
 * Lock files pin these bytes, so they must never change, and the paths of one machine go in the script instead. The
 * working directory's script comes first, since a plugin cache can link to the launcher of another configuration.
 */
export function launcherText(source: ProviderSource, version: string): string {
  return [
    "#!/bin/sh",
    '# Written by "tfwalk provider install". The lock file pins this file, so do not edit it.',
    `script=${shellQuote(`./${launcherFolder(source, version)}/${LAUNCH_SCRIPT}`)}`,
    `[ -f "$script" ] || script="\${0%/*}/../${LAUNCH_SCRIPT}"`,
    '. "$script"',
    "",
  ].join("\n");
}

export function shellQuote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
