import { dirname, resolve } from "node:path";
import { loadConfigIn, type LoadOptions } from "@tfwalk/core/config/load";
import type { Config } from "@tfwalk/core/config/model";
import type { ParseCache } from "@tfwalk/core/config/parse-cache";
import type { GivenValue, Preset } from "@tfwalk/core/config/preset";
import type { RootFolder } from "@tfwalk/core/config/root-folder";
import { withoutSource } from "@tfwalk/core/config/secrets";
import { emptyFolder } from "@tfwalk/core/files/memory";
import { isWithin } from "@tfwalk/core/files/within";
import { error, isError, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { distinct } from "@tfwalk/hcl/diagnostics/distinct";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import { nullValue, type Value } from "@tfwalk/hcl/values/value";
import { optionFiles } from "../checkout/variable-files";
import { mountedFiles } from "../files/mounted";
import { kindAt, realPathOf } from "../files/paths";
import { extraArguments, type ExtraArguments } from "../terragrunt/arguments";
import { generateFiles, withAssumedProviders, type Generated } from "../terragrunt/generate";
import { throughEnvironment } from "../terragrunt/inputs";
import { valueIn, type Unit } from "../terragrunt/unit";
import type { Opened } from "./deployment";

type OpenedUnit = Pick<Opened, "config" | "terragrunt" | "isOpaque" | "failure">;

/** Loads a unit's module as Terragrunt would lay it out: with the unit's files copied over it, and others generated. */
export function openUnit(unit: Unit, preset: Preset, options: LoadOptions): OpenedUnit {
  const { reading, source, directory } = unit;
  const { checkout } = reading;
  const folder = source.kind === "local" ? realPathOf(checkout.files, source.folder) : directory;
  const files = mountedFiles(checkout.files, directory, folder);
  const extra = extraArguments(unit, files, folder);
  const terragrunt = { unit, extra };
  const failure = reading.diagnostics.find(isError);
  const unavailable = failure === undefined ? whyUnavailable(unit, folder) : failure;
  if (unavailable !== undefined) {
    const diagnostics = distinct(reading.diagnostics).filter((each) => each !== unavailable);
    const setup = {
      folder: { directory, files: emptyFolder(directory), failure: unavailable },
      preset: { diagnostics, gaps: reading.gaps },
    };
    const isOpaque = failure === undefined && source.kind !== "local";
    return {
      config: loadConfigIn(setup, { ...options, inputs: [] }),
      terragrunt,
      isOpaque,
      failure: isOpaque ? undefined : unavailable,
    };
  }

  const loader = new UnitLoader(unit, extra, { directory: folder, files }, preset, {
    ...options,
    env: { ...checkout.env, ...extra.env },
  });
  const config = loader.load();
  return { config, terragrunt, failure: config.diagnostics.find(isError) };
}

function whyUnavailable({ source, sections, reading }: Unit, folder: string): Diagnostic | undefined {
  const range = valueIn(sections, "terraform", "source")?.range;
  if (source.kind === "local") {
    if (kindAt(reading.checkout.files, folder) === "directory") return undefined;
    return error(
      "Unreadable module directory",
      `The folder ${reading.checkout.nameOf(folder)} does not exist. Check the source.`,
      range,
    );
  }
  const what = source.kind === "unknown" ? "is not known without running anything" : "is not a folder on this machine";
  const detail = `The unit's source ${what}, so its module cannot be read. Name the copy that Terragrunt makes under .terragrunt-cache.`;
  return withoutSource(error("Terragrunt source is not available", detail, range));
}

class UnitLoader {
  readonly #unit: Unit;
  readonly #extra: ExtraArguments;
  readonly #folder: RootFolder;
  readonly #preset: Preset;
  readonly #options: LoadOptions;
  readonly #caches = new Map<Generated, ParseCache>();

  constructor(unit: Unit, extra: ExtraArguments, folder: RootFolder, preset: Preset, options: LoadOptions) {
    this.#unit = unit;
    this.#extra = extra;
    this.#folder = folder;
    this.#preset = preset;
    this.#options = options;
  }

  load(): Config {
    const { directory, files } = this.#folder;
    let generated = generateFiles(this.#unit, files, directory, new Set());
    let config = this.#load(generated, undefined);
    // A variable cannot stand everywhere, as in a provider's version.
    const spoilt = config.diagnostics.flatMap((each) =>
      isError(each) && each.range ? resolve(directory, each.range.filename) : [],
    );
    const skipped = new Set(spoilt.filter((path) => generated.approximate.has(path)));
    if (skipped.size > 0) {
      generated = generateFiles(this.#unit, files, directory, skipped);
      config = this.#load(generated, undefined);
    }
    const completed = withAssumedProviders(generated, config);
    // What a variable gets depends on its type, which only a load can tell.
    const [written, typed] = [this.#inputs(undefined), this.#inputs(config)];
    const isSame = [...typed].every(([name, { value }]) => value === written.get(name)?.value);
    return isSame && completed === generated && this.#extra.unknownFile === undefined
      ? config
      : this.#load(completed, config);
  }

  #inputs(typed: Config | undefined): Map<string, GivenValue> {
    const { values, rest } = this.#unit.inputs;
    const inputs = new Map<string, GivenValue>(values);
    if (typed === undefined) return inputs;
    for (const [name, variable] of typed.root.module.variables) {
      const input = values.get(name) ?? rest;
      if (input !== undefined)
        inputs.set(name, { value: throughEnvironment(input.value, variable, typed), range: input.range });
    }
    return inputs;
  }

  #load(generated: Generated, typed: Config | undefined): Config {
    const { held, standIns } = generated;
    const { reading, directory: unitFolder } = this.#unit;
    const { files, assignments, unknownVariables, unknownFile } = this.#extra;
    const { directory } = this.#folder;
    const given = (value: Value): GivenValue => ({ value, range: undefined });
    const names = unknownFile === undefined ? [] : [...(typed?.root.module.variables.keys() ?? [])];
    const preset: Preset = {
      ...this.#preset,
      weakValues: new Map([
        ...this.#inputs(typed),
        ...mapEntries(unknownVariables, given),
        ...mapEntries(standIns, given),
      ]),
      assignments,
      files: [...files, ...(this.#preset.files ?? [])],
      values: new Map([
        ...names.map((name) => [name, given(unknownFile ?? nullValue())] as const),
        ...(this.#preset.values ?? []),
      ]),
      diagnostics: distinct([...reading.diagnostics, ...(this.#preset.diagnostics ?? [])]),
      gaps: [...reading.gaps, ...(this.#preset.gaps ?? [])],
    };
    // Units share the module's own files, but each has its own generated and copied ones beside them.
    const folders = new Set([directory, ...[...held.keys()].map(dirname)]);
    const isOwn = (path: string): boolean =>
      folders.has(path) ||
      held.has(path) ||
      (directory !== unitFolder && isWithin(unitFolder, realPathOf(this.#folder.files, path)));
    const cache = this.#caches.get(generated) ?? reading.checkout.modules.cacheFor(directory, isOwn);
    this.#caches.set(generated, cache);
    return loadConfigIn(
      { folder: this.#folder, held: new Map([...optionFiles(reading.checkout), ...held]), preset, cache },
      this.#options,
    );
  }
}
