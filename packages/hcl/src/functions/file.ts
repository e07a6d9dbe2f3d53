import path from "node:path";
import { ValueError } from "../diagnostics/failure";
import type { FileSystem } from "../file-system";
import { quote } from "../values/quote";
import { setValue } from "../values/set";
import { boolType, setType, stringType } from "../values/type";
import { stringValue } from "../values/value";
import { blaming } from "./arguments";
import { utf8Text } from "./bytes";
import { defineFunction, lateMarkedText, parameter, type HclFunction } from "./define";
import { describeDigest, digestOf, DIGESTS, type Digest } from "./digest";
import { cleanPath, describeNonFile, expandHome, locate, readWhole, withFile } from "./file-access";
import { findFiles } from "./glob";

const FILE_PATH = [lateMarkedText("path")] as const;
const PATH = [parameter("path", stringType)] as const;

function withForwardSlashes(written: string): string {
  return written.replaceAll(path.sep, "/");
}

const file = defineFunction({
  description: "Reads a file of UTF-8 text.",
  parameters: FILE_PATH,
  returns: stringType,
  run: (written, context) =>
    utf8Text(
      blaming(0, () => readWhole(written, context)),
      quote(written),
      "; filebase64 and the file hashes take any bytes",
    ),
});

const filebase64 = defineFunction({
  description: "Reads a file of any bytes, as Base64.",
  parameters: FILE_PATH,
  returns: stringType,
  run: (written, context) => blaming(0, () => readWhole(written, context)).toString("base64"),
});

const fileexists = defineFunction({
  description: "Tells whether a file exists.",
  parameters: FILE_PATH,
  returns: boolType,
  run(written, { environment }) {
    const place = locate(written, environment);
    const status = environment.files.status(place);
    if (status?.kind === "file") return true;
    if (status !== undefined) throw new ValueError(`${quote(written)} is ${describeNonFile(status.kind)}`);
    if (isBelowFile(place, environment.files)) throw new ValueError(`${quote(written)} treats a file as a folder`);
    return false;
  },
});

function isBelowFile(missing: string, files: FileSystem): boolean {
  for (let place = missing; place !== path.dirname(place); place = path.dirname(place)) {
    const status = files.status(path.dirname(place));
    if (status !== undefined) return status.kind !== "directory";
  }
  return false;
}

const fileset = defineFunction({
  description: "Lists the files below a folder that match a pattern.",
  parameters: [lateMarkedText("path"), lateMarkedText("pattern")],
  returns: setType(stringType),
  run(folder, pattern, context) {
    const base = path.resolve(context.environment.directory, folder);
    // The folder is part of the pattern, so a wildcard works there too.
    const found = findFiles(withForwardSlashes(cleanPath(path.join(folder, pattern))), context);
    return setValue(
      stringType,
      found.map((match) => stringValue(withForwardSlashes(path.relative(base, match) || "."))),
    );
  },
});

function fileDigest(digest: Digest): HclFunction {
  return defineFunction({
    description: describeDigest(digest, "a file"),
    parameters: PATH,
    returns: stringType,
    run: (written, { environment }) =>
      withFile(written, environment, (found) => digestOf(digest, environment.files.readChunks(found))),
  });
}

const abspath = defineFunction({
  description: "Makes a path absolute.",
  parameters: PATH,
  returns: stringType,
  run: (written, { environment }) => withForwardSlashes(path.resolve(environment.directory, written)),
});

const basename = defineFunction({
  description: "Gives the last part of a path.",
  parameters: PATH,
  returns: stringType,
  run: (written) => (written === "" ? "." : path.basename(written) || path.sep),
});

const dirname = defineFunction({
  description: "Drops the last part of a path.",
  parameters: PATH,
  returns: stringType,
  // After a final slash comes an empty last part, which `path.dirname` would pass over.
  run: (written) => cleanPath(path.dirname(`${written}x`)),
});

const pathexpand = defineFunction({
  description: "Replaces a leading ~ with the home folder.",
  parameters: PATH,
  returns: stringType,
  run: (written, { environment }) => expandHome(written, environment),
});

export const fileFunctions: Readonly<Record<string, HclFunction>> = {
  abspath,
  basename,
  dirname,
  file,
  filebase64,
  fileexists,
  fileset,
  pathexpand,
  ...Object.fromEntries(DIGESTS.map(([name, digest]) => [`file${name}`, fileDigest(digest)])),
};
