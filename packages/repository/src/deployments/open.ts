import { join } from "node:path";
import { configurationFiles } from "@tfwalk/core/config/filenames";
import { loadConfigIn } from "@tfwalk/core/config/load";
import type { Preset } from "@tfwalk/core/config/preset";
import { error, isError, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import type { Checkout } from "../checkout/checkout";
import { STACK_FILE, UNIT_FILES } from "../checkout/scan";
import { optionFiles } from "../checkout/variable-files";
import { namesIn, realPathOf } from "../files/paths";
import type { ReadingOptions } from "../terragrunt/reading";
import { readUnit } from "../terragrunt/unit";
import { declarationsIn, type Declaration } from "./declarations";
import type { DeploymentId, Opened } from "./deployment";
import { openUnit } from "./open-unit";

export interface OpenOptions extends ReadingOptions {
  /** Added to what the deployment's own settings give. */
  readonly preset?: Preset | undefined;
  /** The workspace, where neither the caller's settings nor the deployment choose one. */
  readonly workspace?: string | undefined;
}

/** For deciding what is affected and linked, which must hold for whichever job deploys. */
export const FOR_ANY_JOB: OpenOptions = { isForAnyJob: true };

/** Loads a deployment. Whatever is wrong with it is in the diagnostics of its configuration. */
export function openDeployment(checkout: Checkout, id: DeploymentId, options: OpenOptions): Opened {
  const { files, settings } = checkout;
  const declaration = id.isDeclared ? declarationsIn(checkout).byName.get(id.name) : undefined;
  const preset: Preset = { ...options.preset, ...(declaration && presetOf(declaration)) };
  const workspace = settings.workspace ?? declaration?.workspace ?? options.workspace;
  const loading = { ...settings, workspace, directory: checkout.nameOf(id.path) };
  const directory = realPathOf(files, id.path);
  const names = namesIn(files, directory);
  if (UNIT_FILES.some((name) => names.includes(name))) {
    return { id, checkout, declaration, ...openUnit(readUnit(checkout, directory, options), preset, loading) };
  }
  const failure =
    names.includes(STACK_FILE) && configurationFiles(names).length === 0
      ? unsupportedStack(checkout, directory)
      : undefined;
  const setup = { folder: { directory, files, failure }, held: optionFiles(checkout), preset };
  const config = loadConfigIn({ ...setup, cache: checkout.modules.cacheFor(directory) }, loading);
  return { id, checkout, config, declaration, failure: config.diagnostics.find(isError) };
}

function presetOf({ variableFiles, variables, mockFile, range }: Declaration): Preset {
  return { files: variableFiles, values: mapEntries(variables, (value) => ({ value, range })), mockFile };
}

function unsupportedStack(checkout: Checkout, directory: string): Diagnostic {
  const detail =
    `tfwalk does not read ${checkout.nameOf(join(directory, STACK_FILE))}. ` +
    "Run terragrunt stack generate, and name one of the units that it writes.";
  return error("Terragrunt stacks are not supported", detail);
}
