import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { formatProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import type { Config } from "@tfwalk/core/config/model";
import { MODES, NO_SCHEMAS, type ProviderSchema, type Schemas } from "@tfwalk/core/schemas/lookup";
import { warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { lazy } from "@tfwalk/hcl/lazy";
import { LOCK_FILE, readLock } from "../plugin/client/lock-file";
import { spellingsOf } from "../plugin/layout";
import { requirementsOf } from "../plugin/requirements";
import { isAllowed } from "../plugin/versions";
import { isPlugin, type SchemaOptions } from "../suppliers";
import { providersInUse, type ProviderUse } from "./in-use";
import { damaged, readSchemaFile, type SchemaFile } from "./read-file";
import { ownMember, SavedProvider } from "./read-provider";

export interface SavedSchemas {
  readonly schemas: Schemas;
  readonly diagnostics: readonly Diagnostic[];
}

/** Files that one checkout or one script writes can differ this much in age. */
const SAME_TIME_MS = 1000;
const LISTED_TYPES = 5;

/**
 * The schemas of `tfwalk.schema.json`, or of the file that the options name. It starts nothing. What is out of date or
 * missing gives a warning and no schema, except for the providers in `known`, whose schemas come from elsewhere.
 */
export function savedSchemas(config: Config, options: SchemaOptions, known: Schemas = NO_SCHEMAS): SavedSchemas {
  const file = readSchemaFile(config, options.schemaFile);
  if (file === undefined || "severity" in file)
    return { schemas: known, diagnostics: file === undefined ? [] : [file] };
  const reader = new SavedReader(config, options, file);
  try {
    const uses = [...providersInUse(config).values()].filter(({ source }) => isPlugin(source, options));
    const diagnostics = uses.flatMap((use) => (known.provider(use.source) === undefined ? reader.check(use) : []));
    return { schemas: { provider: (source) => known.provider(source) ?? reader.provider(source) }, diagnostics };
  } catch (thrown) {
    if (thrown instanceof ValueError) return { schemas: known, diagnostics: [damaged(file.filename, thrown.message)] };
    if (!(thrown instanceof Refusal)) throw thrown;
    return {
      schemas: known,
      diagnostics: [{ ...thrown.at(undefined), detail: `${file.filename} was not used. ${thrown.message}` }],
    };
  }
}

class SavedReader {
  readonly #config: Config;
  readonly #options: SchemaOptions;
  readonly #file: SchemaFile;
  readonly #requirements = lazy(() => requirementsOf(this.#config));
  readonly #found = new Map<string, { saved: SavedProvider; outdated: string | undefined } | undefined>();
  readonly #schemas = new Map<string, ProviderSchema | undefined>();

  constructor(config: Config, options: SchemaOptions, file: SchemaFile) {
    this.#config = config;
    this.#options = options;
    this.#file = file;
  }

  /** Reads all that the configuration uses of a provider, so that any damage there shows now. */
  check({ source, resources }: ProviderUse): Diagnostic[] {
    const [name, { filename, isOwn }] = [formatProviderSource(source), this.#file];
    const again = `Run "${isOwn ? "tfwalk schema" : "tofu providers schema -json"}" again.`;
    const { saved, outdated } = this.#find(source) ?? {};
    if (outdated !== undefined) {
      return [
        warning(
          "Schema file is out of date",
          `${filename} ${outdated}, so ${name} is evaluated without a schema. ${again}`,
        ),
      ];
    }
    saved?.configuration();
    const names = lazy(() => new Map(MODES.map((mode) => [mode, saved?.typeNames(mode)])));
    // A type that the provider does not have is an error where it is used, and no fault of the file.
    const missing = [...resources.values()].filter(
      ({ address: { mode, type } }) =>
        saved?.resource(mode, type) === undefined && names().get(mode)?.has(type) !== false,
    );
    if (missing.length === 0) return [];
    const types = missing
      .slice(0, LISTED_TYPES)
      .map(({ address: { mode, type } }) => (mode === "managed" ? type : `${mode}.${type}`));
    const more = missing.length > LISTED_TYPES ? ` and ${missing.length - LISTED_TYPES} more` : "";
    const detail = `${filename} lacks ${types.join(", ")}${more} of ${name}, which ${missing.length === 1 ? "is" : "are"} evaluated without a schema. ${again}`;
    return [warning("Schema file lacks a type", detail, missing[0]?.range)];
  }

  /** Damage that `check` has not met lies in what only a state uses, and costs only that schema. */
  provider(source: ProviderSource): ProviderSchema | undefined {
    const address = formatProviderSource(source);
    if (!this.#schemas.has(address))
      this.#schemas.set(
        address,
        unlessDamaged(() => this.#current(source)),
      );
    return this.#schemas.get(address);
  }

  #current(source: ProviderSource): ProviderSchema | undefined {
    const { saved, outdated } = (isPlugin(source, this.#options) ? this.#find(source) : undefined) ?? {};
    if (saved === undefined || outdated !== undefined) return undefined;
    const names = lazy(() => new Map(MODES.map((mode) => [mode, unlessDamaged(() => saved.typeNames(mode))])));
    return {
      configuration: saved.configuration(),
      resource: (mode, type) => unlessDamaged(() => saved.resource(mode, type)),
      typeNames: (mode) => names().get(mode),
    };
  }

  #find(source: ProviderSource): { saved: SavedProvider; outdated: string | undefined } | undefined {
    const address = formatProviderSource(source);
    if (!this.#found.has(address)) {
      const entries = spellingsOf(source).map((spelling) =>
        ownMember(this.#file.providers, formatProviderSource(spelling)),
      );
      const json = entries.find((entry) => entry !== undefined);
      const saved = json === undefined ? undefined : new SavedProvider(json, this.#config.limits);
      this.#found.set(address, saved && { saved, outdated: this.#whyOutdated(source, saved) });
    }
    return this.#found.get(address);
  }

  /** As the end of a sentence about the file. */
  #whyOutdated(source: ProviderSource, { version }: SavedProvider): string | undefined {
    const locked = readLock(source, this.#config)?.version;
    if (version === undefined)
      return locked !== undefined && this.#predatesLock() ? `is older than ${LOCK_FILE}` : undefined;
    if (locked !== undefined)
      return locked === version ? undefined : `has version ${version} where ${LOCK_FILE} has ${locked}`;
    const constraints = this.#requirements().get(formatProviderSource(source))?.constraints ?? [];
    return isAllowed(version, constraints) ? undefined : `has version ${version}, which this configuration rules out`;
  }

  /** OpenTofu's format records no versions, which leaves only the times of the two files to go by. */
  #predatesLock(): boolean {
    const { directory } = this.#config;
    const [schema, lock] = [resolve(directory, this.#file.filename), join(directory, LOCK_FILE)].map((path) =>
      statSync(path, { throwIfNoEntry: false }),
    );
    return schema?.isFile() === true && lock !== undefined && lock.mtimeMs - schema.mtimeMs > SAME_TIME_MS;
  }
}

function unlessDamaged<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (thrown) {
    if (thrown instanceof ValueError || thrown instanceof Refusal) return undefined;
    throw thrown;
  }
}
