import { join } from "node:path";
import type { Config } from "@tfwalk/core/config/model";
import { readOptionFile, readSourceIfPresent } from "@tfwalk/core/files/source";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { FORMAT_VERSION, SCHEMA_FILE } from "./format";
import type { JsonRecord } from "./read-provider";

export interface SchemaFile {
  readonly filename: string;
  /** `tfwalk schema` wrote it, so it records versions. Otherwise it is OpenTofu's. */
  readonly isOwn: boolean;
  readonly providers: JsonRecord;
}

/** Reads the file that is named, or else the root module's own. Undefined where there is neither. */
export function readSchemaFile(config: Config, named: string | undefined): SchemaFile | Diagnostic | undefined {
  const source =
    named === undefined
      ? readSourceIfPresent(config, join(config.directory, SCHEMA_FILE))
      : readOptionFile(config, named, "readSize");
  if (source === undefined || "severity" in source) return source;
  const { filename } = source;
  let json: JsonRecord;
  try {
    json = Object(JSON.parse(source.text)) as JsonRecord;
  } catch {
    const cause = /^<{7} /m.test(source.text)
      ? "it holds a merge conflict"
      : source.text.trim() === ""
        ? "it is empty"
        : "it is not valid JSON, or is cut short";
    return damaged(filename, cause);
  }
  const { tfwalk_schema: own, format_version: theirs, provider_schemas: providers = {} } = json;
  const version = own ?? theirs;
  if (
    version === undefined ||
    "planned_values" in json ||
    "values" in json ||
    typeof providers !== "object" ||
    providers === null
  ) {
    return damaged(filename, "it holds no provider schemas");
  }
  if (own === undefined ? !/^"[01]\./.test(JSON.stringify(version)) : own !== FORMAT_VERSION) {
    const detail = `${filename} has format version ${JSON.stringify(version)}, which this tfwalk does not read. Upgrade tfwalk.`;
    return error("Unsupported schema file format", detail);
  }
  return { filename, isOwn: own !== undefined, providers: providers as JsonRecord };
}

export function damaged(filename: string, cause: string): Diagnostic {
  const detail = `${filename} cannot be used: ${cause}. Write it again with "tfwalk schema" or "tofu providers schema -json".`;
  return error("Invalid schema file", detail);
}
