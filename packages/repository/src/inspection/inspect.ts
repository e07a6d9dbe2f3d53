import { folderOnDisk } from "@tfwalk/core/config/root-folder";
import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace } from "@tfwalk/hcl/diagnostics/range";
import { Checkout, type Settings } from "../checkout/checkout";
import { usageOf, type Usage } from "../deployments/candidates";
import type { DeploymentId, Opened } from "../deployments/deployment";
import { FOR_ANY_JOB, openDeployment } from "../deployments/open";
import { VariableSources } from "../deployments/variable-sources";
import type { Scenarios } from "../evaluation/scenarios";
import type { Listing } from "../git/changes";
import type { Profiled } from "../links/match";
import { profileOf } from "../links/profile";
import { findOrigins, type Tracing } from "../tracing/origins";
import { startSurvey, type Survey } from "../tracing/survey";
import { describeDeployment, type Deployment } from "./describe";

/** All that is asked of each deployment of a repository. It is plain data, so that a worker thread can be sent it. */
export interface Job {
  readonly directory: string;
  readonly settings: Settings;
  /** Undefined where no change is asked about. */
  readonly listing: Listing | undefined;
}

/** What one deployment turned out to be. It is plain data but for its ranges, and keeps no configuration alive. */
export interface Inspection extends Usage, Profiled {
  readonly deployment: Deployment;
  /** Why it does not load, as the end of a sentence. */
  readonly failure: string | undefined;
  /** It is a Terragrunt stack, which is not read. */
  readonly isStack: boolean;
  readonly tracing: Tracing | undefined;
  /** What it leaves unknown of the deployments that it needs. */
  readonly gaps: readonly Gap[];
}

/** Inspects deployments on one thread. */
export class Inspector {
  readonly job: Job;
  readonly checkout: Checkout;
  readonly survey: Survey | undefined;
  readonly sources: VariableSources;

  constructor(job: Job, disk = folderOnDisk(job.directory, job.settings.confine).files) {
    const working = new Checkout(job.directory, disk, job.settings);
    this.job = { ...job, settings: working.settings };
    this.survey = job.listing && startSurvey(working, job.listing, true);
    this.checkout = this.survey?.checkout ?? working;
    this.sources = this.survey?.sources ?? new VariableSources(working, undefined);
  }

  inspect(id: DeploymentId): Inspection {
    const opened = openDeployment(this.checkout, id, FOR_ANY_JOB);
    return inspectOpened(opened, this.sources.scenariosOf(opened), this.survey);
  }
}

export function inspectOpened(opened: Opened, scenarios: Scenarios, survey: Survey | undefined): Inspection {
  const { failure, id } = opened;
  const place = failure?.range === undefined ? "" : ` at ${formatPlace(failure.range)}`;
  const isStack = failure?.code === "terragrunt-stacks-are-not-supported";
  const detail =
    "tfwalk does not read Terragrunt stacks, so the units of this one are not listed, and any change counts for it.";
  return {
    ...usageOf(opened),
    deployment: describeDeployment(opened),
    failure: failure && !isStack ? `${failure.summary}${place}: ${failure.detail}` : undefined,
    isStack,
    profile: profileOf(opened, scenarios),
    tracing: survey && findOrigins(opened, survey, scenarios),
    gaps: isStack ? [{ kind: "terragrunt-stack", subject: id.name, detail }] : [],
  };
}
