import { resolve } from "node:path";
import { loadConfigIn, type LoadOptions } from "@tfwalk/core/config/load";
import type { Config } from "@tfwalk/core/config/model";
import { folderInMemory, folderOnDisk } from "@tfwalk/core/config/root-folder";
import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { Checkout, DEPLOYMENT_FILE } from "../checkout/checkout";
import { declarationsIn } from "../deployments/declarations";
import { inferredAt, type DeploymentId, type Opened } from "../deployments/deployment";
import { rememberDeployment } from "../deployments/loaded";
import { openDeployment } from "../deployments/open";
import { kindAt, realPathOf } from "../files/paths";

export interface DeploymentOptions {
  /**
   * The name of a deployment, as `listRoots` gives it. `directory` is then where the search for tfwalk.hcl starts, and
   * what the name of an undeclared one is relative to.
   */
  readonly deployment?: string | undefined;
  /** Plan the root modules whose outputs this one reads, and take the values that their configurations decide. */
  readonly upstream?: boolean | undefined;
}

/** Loads a declared deployment, a Terragrunt unit, or a root module with its producers' outputs. */
export async function loadDeployment(options: Omit<LoadOptions, "files"> & DeploymentOptions): Promise<Config> {
  const { directory = ".", deployment, upstream = false, ...settings } = options;
  const folder = folderOnDisk(directory, settings.confine);
  const checkout = new Checkout(folder.directory, folder.files, settings);
  const id = folder.failure === undefined ? findDeployment(checkout, deployment) : [folder.failure];
  if (!("name" in id)) {
    const failure = id.at(-1);
    const setup = { folder: { ...folderInMemory(directory), failure }, preset: { diagnostics: id.slice(0, -1) } };
    return loadConfigIn(setup, { ...settings, directory, inputs: [] });
  }
  const opened = await openForPlan(checkout, id, upstream);
  rememberDeployment(opened);
  return opened.config;
}

export async function openForPlan(checkout: Checkout, id: DeploymentId, upstream: boolean): Promise<Opened> {
  const options = { isForAnyJob: false };
  if (!upstream) return openDeployment(checkout, id, options);
  const { Upstream } = await import("./upstream");
  return (await Upstream.of(checkout)).open(checkout, id, options);
}

/** With no name, the folder itself. Otherwise the errors that say why there is no such deployment. */
export function findDeployment(checkout: Checkout, name: string | undefined): DeploymentId | readonly Diagnostic[] {
  if (name === undefined) return inferredAt(checkout, checkout.directory);
  const { byName, diagnostics } = declarationsIn(checkout);
  if (hasErrors(diagnostics)) return diagnostics;
  const declared = byName.get(name);
  if (declared !== undefined) return { name, path: declared.root, isDeclared: true };
  const names = [...byName.keys()];
  const instances = names.filter((each) => each.startsWith(`${name}:`));
  const path = resolve(checkout.directory, name);
  if (instances.length === 0 && kindAt(checkout.files, path) === "directory")
    return inferredAt(checkout, realPathOf(checkout.files, path));
  const advice = instances.length > 0 ? ` Choose one of ${instances.join(", ")}.` : didYouMean(name, names);
  const lacking =
    names.length === 0
      ? `No ${DEPLOYMENT_FILE} declares a deployment here`
      : `${DEPLOYMENT_FILE} declares no deployment named ${name}`;
  return [
    error(
      "Unknown deployment",
      `${lacking}${instances.length > 0 ? "" : `, and there is no folder ${name}`}.${advice}`,
    ),
  ];
}
