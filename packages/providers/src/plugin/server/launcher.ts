import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ProviderSource } from "@tfwalk/core/addresses/provider";
import { replaceFile } from "../../replace-file";
import { LAUNCH_SCRIPT, launcherFolder, launcherText, shellQuote } from "../launcher-text";
import { executableName, PLATFORM, spellingsOf } from "../layout";

/** Puts a plugin that runs `command` into the mirror of the configuration in `directory`. Gives its folder. */
export async function writeLauncher(
  directory: string,
  source: ProviderSource,
  version: string,
  command: readonly string[],
): Promise<string> {
  for (const spelling of spellingsOf(source)) {
    const folder = join(directory, launcherFolder(spelling, version));
    const executable = join(folder, PLATFORM, executableName(source));
    await mkdir(dirname(executable), { recursive: true });
    await replaceFile(join(folder, LAUNCH_SCRIPT), `exec ${command.map(shellQuote).join(" ")}\n`);
    await replaceFile(executable, launcherText(spelling, version), 0o777);
  }
  return launcherFolder(source, version);
}
