import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { formatProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import { replaceFile } from "../../replace-file";
import { executableName, PLATFORM, spellingsOf } from "../layout";

/** Where `init` looks with no CLI configuration. */
const MIRROR = "terraform.d/plugins";
const SCRIPT = "serve.sh";

/** Puts a plugin that runs `command` into the mirror of the configuration in `directory`. Gives its folder. */
export async function writeLauncher(
  directory: string,
  source: ProviderSource,
  version: string,
  command: readonly string[],
): Promise<string> {
  const folderOf = (spelling: ProviderSource): string => `${MIRROR}/${formatProviderSource(spelling)}/${version}`;
  for (const spelling of spellingsOf(source)) {
    const folder = folderOf(spelling);
    const executable = join(directory, folder, PLATFORM, executableName(source));
    await mkdir(dirname(executable), { recursive: true });
    await replaceFile(join(directory, folder, SCRIPT), `exec ${command.map(shellQuote).join(" ")}\n`);
    await replaceFile(executable, launcher(folder), 0o777);
  }
  return folderOf(source);
}

/**
 * Lock files pin these bytes, so they must never change, and the paths of one machine go in the script instead. The
 * working directory's script comes first, since a plugin cache can link to the launcher of another configuration.
 */
function launcher(folder: string): string {
  return [
    "#!/bin/sh",
    '# Written by "tfwalk provider install". The lock file pins this file, so do not edit it.',
    `script=${shellQuote(`./${folder}/${SCRIPT}`)}`,
    `[ -f "$script" ] || script="\${0%/*}/../${SCRIPT}"`,
    '. "$script"',
    "",
  ].join("\n");
}

function shellQuote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
