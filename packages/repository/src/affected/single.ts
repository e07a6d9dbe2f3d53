import type { Config } from "@tfwalk/core/config/model";
import { hasErrors, isError, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { build, type BuildOptions } from "@tfwalk/transformers/build";
import { declarationsIn } from "../deployments/declarations";
import type { Opened } from "../deployments/deployment";
import { deploymentOf } from "../deployments/loaded";
import { FOR_ANY_JOB, openDeployment } from "../deployments/open";
import type { Listing } from "../git/changes";
import { inspectOpened, Inspector } from "../inspection/inspect";
import { Quotes } from "../inspection/quotes";
import { distinctGaps } from "../inspection/repository";
import { inspectAll } from "../inspection/threads";
import { unknownOrigin, type Cause, type Origin } from "../pieces/cause";
import { outputsAmong, spread, type AffectedNode } from "../tracing/spread";
import { listChanges, startSurvey, UNLISTED, type ChangeOptions, type Survey } from "../tracing/survey";
import { followLinks } from "./follow-links";
import { mayReachOtherOutputs } from "./other-roots";
import { changesReads, unitsBehind } from "./producers";

export type AffectedOptions = ChangeOptions & BuildOptions;

export interface AffectedResult {
  /** The root module needs a new plan. It can be true with no nodes, and it is where the changes could not be listed. */
  readonly affected: boolean;
  readonly causes: readonly Cause[];
  /** Nearest to a cause first. */
  readonly nodes: readonly AffectedNode[];
  /** The names of the root module's outputs among the nodes, sorted. */
  readonly outputs: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

/** What a change reaches in one configuration. */
export async function affectedNodes(given: Config, options: AffectedOptions): Promise<AffectedResult> {
  const { id, checkout: working, isPlain } = deploymentOf(given);
  // With no folder, git would only add a second and less helpful error.
  const hasFiles = !isPlain || given.root.module.filenames.length > 0;
  const { listing, diagnostics } = listChanges(working, hasFiles ? options : { files: [] });
  const survey = listing && hasFiles ? startSurvey(working, listing, false) : undefined;
  const checkout = survey?.checkout ?? working;
  const opened: Opened =
    isPlain && checkout === working
      ? { id, checkout, config: given, failure: given.diagnostics.find(isError) }
      : openDeployment(checkout, id, FOR_ANY_JOB);
  const found =
    survey && listing
      ? await originsIn(opened, survey, listing)
      : { origins: [unknownOrigin(UNLISTED)], diagnostics: [], gaps: [] };

  const { config, isOpaque = false } = opened;
  const quotes = new Quotes(checkout);
  const origins = found.origins.map(({ cause, targets }) => ({ cause: quotes.of(cause, id), targets }));
  const built = build(config, options);
  const ofGraph = [...built.diagnostics, ...built.cycles.map(({ diagnostic }) => diagnostic)];
  const earlier =
    survey?.earlier && origins.length > 0 ? openDeployment(survey.earlier, id, FOR_ANY_JOB).config : undefined;
  const nodes = spread(origins, { config, built }, earlier && { config: earlier, built: build(earlier, options) });
  const ofConfig = isOpaque ? [] : [...config.diagnostics, ...(hasErrors(config.diagnostics) ? [] : ofGraph)];
  const unseen = {
    kind: "opaque-source",
    subject: id.name,
    detail: "The unit's module is not on this machine, so its nodes cannot be listed.",
  };
  return {
    affected: origins.length > 0,
    causes: origins.map(({ cause }) => cause),
    nodes,
    outputs: outputsAmong(nodes),
    diagnostics: [...diagnostics, ...ofConfig, ...found.diagnostics.map((each) => quotes.of(each, id))],
    gaps: distinctGaps([
      ...config.gaps,
      ...built.gaps,
      ...found.gaps.map((gap) => quotes.of(gap, id)),
      ...(isOpaque ? [unseen] : []),
    ]),
  };
}

/**
 * The rest of the repository is looked at only if this deployment reads another's outputs. With `isForDiff`, the
 * caller's variables are taken as final, and links are not checked for their own sake.
 */
export async function originsIn(
  opened: Opened,
  survey: Survey,
  listing: Listing,
  isForDiff = false,
): Promise<{ origins: readonly Origin[]; diagnostics: readonly Diagnostic[]; gaps: readonly Gap[] }> {
  const { checkout, id } = opened;
  const own = inspectOpened(opened, survey.sources.scenariosOf(opened, isForDiff), survey);
  const { origins = [], gaps = [] } = own.tracing ?? {};
  const { diagnostics } = declarationsIn(checkout);
  if (survey.changes.all.length === 0 || own.profile.needs.every(({ reads }) => reads.length === 0))
    return { origins, diagnostics, gaps };
  if (isForDiff && !changesReads(own, survey) && !mayReachOtherOutputs(opened, survey))
    return { origins, diagnostics, gaps };

  // The caller's variables and workspace are this deployment's alone.
  const { env, confine, limits } = checkout.settings;
  const inspector = new Inspector(
    { directory: checkout.directory, settings: { env, confine, limits }, listing },
    checkout.disk,
  );
  const found = unitsBehind(own, inspector) ?? (await inspectAll(inspector, checkout.top(), {})).found;
  const others = found.filter((other) => (id.isDeclared ? other.id.name !== id.name : other.id.path !== id.path));
  const followed = followLinks([own, ...others], { ...(inspector.survey ?? survey), isRecursive: false });
  const ofLinks = followed.reportOn(own);
  return {
    origins: followed.origins.get(own) ?? [],
    diagnostics: [...diagnostics, ...ofLinks.diagnostics],
    gaps: [...gaps, ...ofLinks.gaps],
  };
}
