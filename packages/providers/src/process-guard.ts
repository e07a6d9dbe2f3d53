import { spawn, type ChildProcess } from "node:child_process";

/** Waits for its input to close, which happens however this process ends, even by SIGKILL. */
const GUARD_SCRIPT = 'read _; kill -9 "-$1"; rm -rf "$2"';

/**
 * Starts a guard that ends the process group `pid` and removes `folder` once this process is gone. Kill it when it is
 * no longer needed. Windows needs none: it ends the children of a Node process with it.
 */
export function startGuard(pid: number | undefined, folder: string): ChildProcess | undefined {
  if (pid === undefined || process.platform === "win32") return undefined;
  const guard = spawn("/bin/sh", ["-c", GUARD_SCRIPT, "tfwalk-guard", String(pid), folder], {
    env: { PATH: process.env.PATH },
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  // Where there is no shell, an orderly end still cleans up.
  return guard.on("error", () => undefined);
}
