import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** The fixture cannot be recorded here, as where a provider is not installed. */
export class Skipped extends Error {}

const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("TF_") || /^TF_(CLI_CONFIG|PLUGIN)/.test(name)),
);

/** Gives `work` a temporary folder in which to run `program`, so that no fixture is ever written to by it. */
export function inWorkspace(program, work) {
  const workspace = new Workspace(program);
  try {
    return work(workspace);
  } finally {
    rmSync(workspace.folder, { recursive: true, force: true });
  }
}

class Workspace {
  folder = realpathSync(mkdtempSync(join(tmpdir(), "tfwalk-record-")));
  env = {};

  constructor(program) {
    this.program = program;
  }

  path(name) {
    return join(this.folder, name);
  }

  copy(folder) {
    cpSync(folder, this.folder, { recursive: true, verbatimSymlinks: true });
  }

  /** Undefined deletes the file. */
  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    if (content === undefined) rmSync(this.path(name), { force: true });
    else writeFileSync(this.path(name), content);
  }

  run(args, { env, input } = {}) {
    const { status, stdout, stderr, error } = spawnSync(this.program, args, {
      cwd: this.folder,
      env: { ...inherited, CHECKPOINT_DISABLE: "1", TF_CLI_ARGS: "-no-color", ...this.env, ...env },
      input,
      encoding: "utf8",
      maxBuffer: 2 ** 30,
      timeout: 600_000,
    });
    if (error?.code === "ENOENT") throw new Skipped(`${this.program} is not installed`);
    if (error !== undefined) throw error;
    return { ok: status === 0, stdout, stderr: stderr.replaceAll(`${this.folder}/`, "") };
  }

  /** The output of a command that must succeed. */
  output(args) {
    const { ok, stdout, stderr } = this.run(args);
    if (!ok) throw new Error(`${this.program} ${args[0]} failed:\n${stderr.trim()}`);
    return stdout;
  }

  init(args = []) {
    const result = this.run(["init", "-input=false", ...args]);
    const missing = /^Error: (Failed to (query available|install) provider.*|Error accessing remote.*)/m.exec(
      result.stderr,
    );
    if (missing !== null) throw new Skipped(missing[1]);
    return result;
  }
}
