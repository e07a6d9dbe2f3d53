import { spawn, type ChildProcess } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ProviderContext } from "@tfwalk/core/providers/provider";
import { startGuard } from "../../process-guard";
import { MAGIC_COOKIE } from "../wire/transport";

const IS_WINDOWS = process.platform === "win32";
const KEPT_OUTPUT = 8192;

/** A list of what is safe, since no list of credentials is ever complete. */
const INHERITED = ["PATH", "SystemRoot", "LANG", "TZ"];
/** Configuring is the user's consent to the credential files that a plugin finds there. */
const HOME_FOLDERS = ["HOME", "USERPROFILE"];

export interface ProcessOptions {
  /** The user has allowed it to be configured as written. */
  readonly configure: boolean;
  /** More variables for its environment. */
  readonly env?: NodeJS.ProcessEnv | undefined;
}

/** A running plugin, with a private folder for its socket. Neither outlives this process. */
export class PluginProcess {
  /** Its first line on stdout. Never settles if it prints none. */
  readonly firstLine: Promise<string>;
  /** How it ended, as the end of a sentence about it. */
  readonly ended: Promise<string>;
  readonly #child: ChildProcess;
  readonly #guard: ChildProcess | undefined;
  readonly #folder = mkdtempSync(join(tmpdir(), "tfwalk-"));
  #stderr = "";
  #stopping: Promise<void> | undefined;

  constructor(
    executable: string,
    { directory, env }: Pick<ProviderContext, "directory" | "env">,
    options: ProcessOptions,
  ) {
    // In a process group of its own, so that what it starts can be ended with it.
    const child = spawn(executable, [], {
      cwd: directory,
      env: { ...environment(env, this.#folder, options.configure), ...options.env },
      stdio: ["ignore", "pipe", "pipe"],
      detached: !IS_WINDOWS,
    });
    this.#child = child;
    this.#guard = startGuard(child.pid, this.#folder);
    this.ended = new Promise((resolve) => {
      child.on("error", (error: NodeJS.ErrnoException) => {
        resolve(`could not be run (${error.code ?? error.message})`);
      });
      child.on("exit", (status, signal) => {
        resolve(signal === null ? `exited with status ${String(status)}` : `was ended by ${signal}`);
      });
    });
    // Both pipes are read to the end, as a plugin hangs once one is full.
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-KEPT_OUTPUT);
    });
    this.firstLine = new Promise((resolve) => {
      let printed = "";
      child.stdout.setEncoding("utf8").on("data", (text: string) => {
        if (printed.length < KEPT_OUTPUT) printed += text;
        if (printed.includes("\n") || printed.length >= KEPT_OUTPUT) resolve(printed.split("\n", 1).join("").trim());
      });
    });
  }

  get stderr(): string {
    return this.#stderr;
  }

  stop(): Promise<void> {
    return (this.#stopping ??= this.#stop());
  }

  async #stop(): Promise<void> {
    const { pid, stdout, stderr } = this.#child;
    try {
      if (pid !== undefined) process.kill(IS_WINDOWS ? pid : -pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
    await this.ended;
    stdout?.destroy();
    stderr?.destroy();
    rmSync(this.#folder, { recursive: true, force: true });
    this.#guard?.kill("SIGKILL");
  }
}

function environment(env: ProviderContext["env"], folder: string, configure: boolean): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(INHERITED.map((name) => [name, env[name] ?? process.env[name]])),
    ...Object.fromEntries(HOME_FOLDERS.map((name) => [name, configure ? env[name] : folder])),
    TMPDIR: folder,
    PLUGIN_UNIX_SOCKET_DIR: folder,
    PLUGIN_PROTOCOL_VERSIONS: "5,6",
    TF_PLUGIN_MAGIC_COOKIE: MAGIC_COOKIE,
    TF_LOG_SDK: "off",
    // A cloud provider builds large tables as it starts. Collecting less often then saves time, and costs no memory.
    ...(!configure && { GOGC: "400" }),
  };
}
