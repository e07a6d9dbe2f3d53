import path from "node:path";
import { ValueError } from "../diagnostics/failure";
import type { Environment } from "../environment";
import { limitExceeded } from "../limits";
import { quote } from "../values/quote";
import type { CallContext } from "./define";

export function expandHome(written: string, { homeDirectory }: Environment): string {
  if (!written.startsWith("~")) return written;
  if (!/^~($|[/\\])/.test(written)) throw new ValueError("only a lone ~ can be expanded, not another user's folder");
  if (homeDirectory === undefined) throw new ValueError("~ cannot be expanded, because HOME is not set");
  return cleanPath(path.join(homeDirectory, written.slice(1)));
}

/** The shortest spelling of a path, with no slash at its end. */
export function cleanPath(written: string): string {
  const normal = path.normalize(written);
  return normal.endsWith(path.sep) && normal !== path.parse(normal).root ? normal.slice(0, -1) : normal;
}

export function locate(written: string, environment: Environment): string {
  return path.resolve(environment.directory, expandHome(written, environment));
}

/** Runs `work` on a regular file, and names the file if that fails. */
export function withFile<T>(written: string, environment: Environment, work: (file: string, size: number) => T): T {
  const file = locate(written, environment);
  try {
    const status = environment.files.status(file);
    if (status === undefined) throw new ValueError("it does not exist");
    if (status.kind !== "file") throw new ValueError(`it is ${describeNonFile(status.kind)}`);
    return work(file, status.size);
  } catch (failure) {
    throw failure instanceof ValueError
      ? new ValueError(`${quote(written)} cannot be read: ${failure.message}`)
      : failure;
  }
}

export function describeNonFile(kind: "directory" | "other"): string {
  return kind === "directory" ? "a folder, not a file" : "a pipe or a device, not a regular file";
}

export function readWhole(written: string, { environment }: CallContext): Buffer {
  return withFile(written, environment, (file, size) => {
    const { readSize } = environment.limits;
    if (size > readSize) throw limitExceeded("readSize", readSize, "The size of this file");
    const { buffer, byteOffset, byteLength } = environment.files.read(file);
    return Buffer.from(buffer, byteOffset, byteLength);
  });
}
