import { ValueError } from "@tfwalk/hcl/diagnostics/failure";

const causes = new Map([
  ["ENOENT", "it does not exist"],
  ["ENOTDIR", "a part of its path is not a folder"],
  ["EISDIR", "it is a folder"],
  ["EACCES", "permission is denied"],
  ["EPERM", "permission is denied"],
  ["ELOOP", "its symbolic links form a loop"],
  ["ENAMETOOLONG", "its path is too long"],
  ["ERR_INVALID_ARG_VALUE", "its path holds a null character"],
]);

/** The failure for a system error code, worded to follow "cannot be read:". */
export function fileFailure(code: string): ValueError {
  return new ValueError(causes.get(code) ?? `the system reported ${code}`);
}

/** Runs a call to `node:fs`, turning its errors into failures that name no path. */
export function onDisk<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    const code = errorCode(thrown);
    throw code === undefined ? thrown : fileFailure(code);
  }
}

/** As `onDisk`, but a path that leads nowhere gives undefined. */
export function ifPresent<T>(call: () => T | undefined): T | undefined {
  return onDisk(() => {
    try {
      return call();
    } catch (thrown) {
      if (["ENOTDIR", "ENOENT"].includes(errorCode(thrown) ?? "")) return undefined;
      throw thrown;
    }
  });
}

// Not `instanceof Error`: under jest, Node's own errors come from another realm.
function errorCode(thrown: unknown): string | undefined {
  const hasCode = typeof thrown === "object" && thrown !== null && "code" in thrown;
  return hasCode && typeof thrown.code === "string" ? thrown.code : undefined;
}
