import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { cleanEnv } from "./cli";

export const checkout = join(__dirname, "../..");

/** For a test that installs packages or runs a compiler. */
export const SLOW = 600_000;

const scratch = process.env.TFWALK_TEST_PACK as string;
const shared = join(scratch, "shared");

export const tarball = join(shared, "tfwalk.tgz");
export const installed = join(shared, "node_modules/tfwalk");

/** A user's environment. `tfwalk` is the packed one, and tools such as `jest` and `tsc` are the checkout's. */
const env = {
  ...Object.fromEntries(
    Object.entries(cleanEnv).filter(([name]) => !/^(npm_(?!config_)|JEST_|FORCE_COLOR$)/.test(name)),
  ),
  PATH: [join(shared, "node_modules/.bin"), process.env.PATH, join(checkout, "node_modules/.bin")].join(delimiter),
  NO_COLOR: "1",
  CHECKPOINT_DISABLE: "1",
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_update_notifier: "false",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.invalid",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.invalid",
  GIT_CONFIG_GLOBAL: "/dev/null",
};

/** Runs a bash script, whose `$1`, `$2`, ... are `args`. `output` holds stdout and stderr as a terminal would. */
export function shell(script: string, cwd: string, ...args: string[]): Promise<{ status: unknown; output: string }> {
  const bash = ["-e", "-o", "pipefail", "-c", `exec 2>&1 </dev/null\n${script}`, "bash", ...args];
  return new Promise((resolve) => {
    execFile("bash", bash, { cwd, env, timeout: SLOW, maxBuffer: 2 ** 26 }, (error, output) => {
      resolve({ status: error === null ? 0 : (error.code ?? error.signal), output });
    });
  });
}

/** The output of a script that must succeed. */
export async function succeed(script: string, cwd: string, ...args: string[]): Promise<string> {
  const { status, output } = await shell(script, cwd, ...args);
  if (status !== 0) throw new Error(`${script}\nended with ${String(status)}:\n${output}`);
  return output;
}

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** Packs what is built, and installs that, once in a run. Of two workers that both do, the first to finish wins. */
export async function installPacked(): Promise<void> {
  if (existsSync(shared)) return;
  const folder = mkdtempSync(join(scratch, "install-"));
  await succeed('npm pack --ignore-scripts --pack-destination "$1"', checkout, folder);
  await succeed("mv tfwalk-*.tgz tfwalk.tgz; echo {} > package.json; npm install ./tfwalk.tgz", folder);
  if (!existsSync(shared)) renameSync(folder, shared);
}

/** A user's project that holds only `files`, and finds the packed package. Call `installPacked` first. */
export function project(files: Record<string, string> = {}): string {
  const folder = mkdtempSync(join(shared, "project-"));
  writeFiles(folder, { "package.json": "{}", ...files });
  return folder;
}
