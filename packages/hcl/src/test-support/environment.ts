import fs from "node:fs";
import path from "node:path";
import { ValueError } from "../diagnostics/failure";
import type { Environment } from "../eval/scope";
import type { FileSystem } from "../file-system";
import { defaultLanguageLimits } from "../limits";

export const expressionsDirectory = path.resolve(__dirname, "../../../../fixtures/expressions");

function reading<T>(read: () => T): T {
  try {
    return read();
  } catch (failure) {
    throw new ValueError(`it cannot be read (${(failure as NodeJS.ErrnoException).code})`);
  }
}

const files: FileSystem = {
  status(file) {
    if (!fs.existsSync(file)) return undefined;
    const status = fs.statSync(file);
    return { kind: status.isFile() ? "file" : status.isDirectory() ? "directory" : "other", size: status.size };
  },
  read: (file) => reading(() => fs.readFileSync(file)),
  readChunks: (file) => [files.read(file)],
  list: (folder) => reading(() => fs.readdirSync(folder).sort()),
  realPath: (file) => reading(() => fs.realpathSync(file)),
};

/** Reads real files, from the folder that the recorded expressions were evaluated in. */
export function testEnvironment(changes: Partial<Environment> = {}): Environment {
  return {
    files,
    directory: path.join(expressionsDirectory, "context"),
    homeDirectory: "/home/user",
    limits: defaultLanguageLimits,
    reportGap() {},
    ...changes,
  };
}
