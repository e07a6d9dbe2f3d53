import type { Config } from "@tfwalk/core/config/model";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Checkout } from "../checkout/checkout";
import type { ExtraArguments } from "../terragrunt/arguments";
import type { Unit } from "../terragrunt/unit";
import { declarationsIn, type Declaration } from "./declarations";

/** One thing that is planned and applied: a root module or a Terragrunt unit, with its settings. It is plain data. */
export interface DeploymentId {
  /** As tfwalk.hcl declares it, or else the folder's name. No two deployments share one. */
  readonly name: string;
  /** The absolute folder. */
  readonly path: string;
  readonly isDeclared: boolean;
}

/** A deployment with its configuration loaded. */
export interface Opened {
  readonly id: DeploymentId;
  readonly checkout: Checkout;
  readonly config: Config;
  readonly declaration?: Declaration | undefined;
  readonly terragrunt?: { readonly unit: Unit; readonly extra: ExtraArguments } | undefined;
  /** Its module is not on this machine, so `config` is empty and has an error that says so. */
  readonly isOpaque?: boolean;
  /** The first error that keeps it from being planned. A module that is only out of sight is none. */
  readonly failure: Diagnostic | undefined;
}

/** Whether the repository says which variables and workspace it is deployed with. */
export function isDefinite({ declaration, terragrunt }: Opened): boolean {
  return declaration !== undefined || terragrunt !== undefined;
}

/** Whether the caller says which variable files it is run with. */
export function hasChosenFiles({ checkout }: Opened): boolean {
  return checkout.settings.inputs?.some((input) => "file" in input) === true;
}

export function inferredAt(checkout: Checkout, path: string): DeploymentId {
  const name = checkout.nameOf(path);
  // No declared name starts with a dot, so loading a plain root module never reads tfwalk.hcl.
  const isTaken = !name.startsWith(".") && namesDeclared(checkout, name);
  return { name: isTaken ? `./${name}` : name, path, isDeclared: false };
}

function namesDeclared(checkout: Checkout, name: string): boolean {
  const { byName, byLabel } = declarationsIn(checkout);
  return byName.has(name) || (byLabel.get(name) ?? []).length > 0;
}
