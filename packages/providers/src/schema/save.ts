import { join } from "node:path";
import type { Config } from "@tfwalk/core/config/model";
import { error, hasErrors, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { compareText } from "@tfwalk/hcl/values/text";
import { PluginPool } from "../plugin/asking/pool";
import { replaceFile } from "../replace-file";
import { isPlugin, type SupplierOptions } from "../suppliers";
import { isSystemError } from "../system-error";
import { SCHEMA_FILE } from "./format";
import { providersInUse } from "./in-use";
import { schemaFileText, type ProviderToSave } from "./write-file";

export interface SaveResult {
  /** Empty unless the file is written. */
  readonly providers: readonly SavedSummary[];
  readonly filename: string;
  readonly diagnostics: readonly Diagnostic[];
}

interface SavedSummary {
  readonly source: string;
  readonly version: string | undefined;
  readonly types: number;
}

/** Asks the installed plugins for the schemas in use, and writes them beside the configuration. An error writes nothing. */
export async function saveSchemas(config: Config, options: SupplierOptions, signal?: AbortSignal): Promise<SaveResult> {
  const diagnostics = [...config.diagnostics];
  const failed = { providers: [], filename: SCHEMA_FILE, diagnostics };
  if (hasErrors(diagnostics)) return failed;

  const pool = new PluginPool(config, options, signal);
  const uses = [...providersInUse(config)]
    .filter(([, { source }]) => isPlugin(source, options))
    .sort(([a], [b]) => compareText(a, b));
  const answers = await Promise.all(
    uses.map(async ([address, use]) => ({ address, use, opened: await pool.plugin(use.source).open() })),
  ).finally(() => pool.close());

  const toSave = new Map<string, ProviderToSave>();
  const providers: SavedSummary[] = [];
  for (const { address, use, opened } of answers) {
    if (opened.kind === "failed")
      diagnostics.push(...opened.problems.map(({ summary, detail }) => error(summary, detail)));
    else if (opened.kind === "unavailable") {
      diagnostics.push(
        error(
          "Provider plugin not available",
          `${address} ${opened.reason}, so it has no schema to save. ${opened.advice}`,
        ),
      );
    } else {
      const { schema, found } = opened;
      if (found.warning !== undefined) diagnostics.push(warning(found.warning.summary, found.warning.detail));
      toSave.set(address, {
        version: found.version,
        schema,
        isInUse: (mode, type) => use.resources.has(`${mode} ${type}`),
      });
      const known = [...use.resources.values()].filter(({ address: { mode, type } }) =>
        schema.typeNames(mode).has(type),
      );
      providers.push({ source: address, version: found.version, types: known.length });
    }
  }
  if (hasErrors(diagnostics)) return failed;
  try {
    await replaceFile(join(config.directory, SCHEMA_FILE), schemaFileText(toSave));
  } catch (failure) {
    if (!isSystemError(failure)) throw failure;
    diagnostics.push(error("Failed to write file", `${SCHEMA_FILE} cannot be written: ${failure.message}.`));
    return failed;
  }
  return { providers, filename: SCHEMA_FILE, diagnostics };
}
