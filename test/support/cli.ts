import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

/** The built command line. Set TFWALK_TEST_CLI to test another build. */
export const cliPath = resolve(process.env.TFWALK_TEST_CLI ?? join(__dirname, "../../dist/cli.js"));

/** The environment, less what would change a result. */
export const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(TF_|FUNC_|TFWALK_|NO_COLOR$)/.test(name)),
);

export interface RunOptions {
  readonly cwd?: string;
  readonly input?: string | Uint8Array;
  /** Added to `cleanEnv`. */
  readonly env?: Record<string, string>;
}

export function runCli(args: readonly string[], { cwd, input = "", env }: RunOptions = {}) {
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [cliPath, ...args], {
    cwd,
    input,
    env: { ...cleanEnv, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    timeout: 50_000,
  });
  if (error !== undefined && status === null) throw error;
  return { status, stdout, stderr };
}

const folders: string[] = [];

afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new folder that holds `files`. It is removed when the test file ends. */
export function temporaryFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tfwalk-test-")));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
