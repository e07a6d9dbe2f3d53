import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { ProviderContext } from "@tfwalk/core/providers/provider";
import { startGuard } from "../process-guard";
import { readAll, type SizeLimit } from "./read-all";

export interface GitContext extends Pick<ProviderContext, "env" | "directory"> {
  /** For the output of one command. */
  readonly limit: SizeLimit;
}

/** Runs git with no shell, and gives its output. */
export type Git = (...args: string[]) => Promise<Buffer>;

/** Set inside a git hook, where they would point this git at the user's own repository. */
const REPOSITORY_VARIABLE = /^GIT_(\w*DIR|\w*DIRECTORY|\w*DIRECTORIES|WORK_TREE|\w+_FILE|NAMESPACE|QUARANTINE_PATH)$/;
/** One pack and no housekeeping, so that the download can be measured and no process lingers. */
const SETTINGS = ["fetch.unpackLimit=1", "gc.auto=0", "maintenance.auto=false"].flatMap((pair) => ["-c", pair]);
const MAX_LOG_LENGTH = 4096;
const HAS_PROCESS_GROUPS = process.platform !== "win32";

export function gitIn(repository: string, context: GitContext, signal: AbortSignal): Git {
  const env = {
    ...Object.fromEntries(Object.entries(context.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name))),
    GIT_DIR: repository,
    GIT_ALLOW_PROTOCOL: "https:http:ssh:file",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_TERMINAL_PROMPT: "0",
  };
  // A relative address starts from the root module, unless that exists only in memory.
  const cwd = existsSync(context.directory) ? context.directory : repository;
  return async (...args) => {
    signal.throwIfAborted();
    const child = spawn("git", [...SETTINGS, ...args], {
      env,
      cwd,
      detached: HAS_PROCESS_GROUPS,
      stdio: ["ignore", "pipe", "pipe"],
    });
    const guard = startGuard(child.pid, repository);
    let log = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => (log = (log + text).slice(0, MAX_LOG_LENGTH)));
    try {
      const [output] = await Promise.all([
        readAll(child.stdout, context.limit, "What git read from the repository"),
        once(child, "close", { signal }),
      ]);
      if (child.exitCode === 0) return output;
    } catch (error) {
      stop(child);
      signal.throwIfAborted();
      throw child.pid === undefined ? new Error("git is not installed, or is not on the PATH") : error;
    } finally {
      guard?.kill("SIGKILL");
    }
    throw new Error(`git says: ${firstComplaint(log)}`);
  };
}

/** Ends the helpers that git started too, or they would go on downloading. */
function stop(child: ChildProcess): void {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  process.kill(HAS_PROCESS_GROUPS ? -child.pid : child.pid, "SIGKILL");
}

function firstComplaint(log: string): string {
  const [line = ""] = /^(fatal|error|ssh): .*/m.exec(log) ?? log.trim().split("\n");
  return line.trim();
}
