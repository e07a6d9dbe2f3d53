import { unknownOrigin, type Cause } from "@tfwalk/repository/affected/cause";
import type { Origins } from "@tfwalk/repository/affected/origins";
import type { AffectedRootsOptions, AffectedRootsResult } from "@tfwalk/repository/affected/recursive";
import type { AffectedNode } from "@tfwalk/repository/affected/spread";
import type { ChangeOptions, Survey } from "@tfwalk/repository/affected/survey";
import { reloadConfig } from "@tfwalk/core/config/load";
import type { Config as Model } from "@tfwalk/core/config/model";
import { numberWaves } from "@tfwalk/core/graph/waves";
import { hasErrors, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { build, type BuildOptions } from "@tfwalk/transformers/build";
import { buildShapes, changeShapes, settingShapes } from "../arguments/options";
import { checkArgument, checkOptions, text } from "../arguments/shape";
import { modelOf, type Config } from "./load";

export type { AffectedNode, AffectedRootsOptions, AffectedRootsResult, Cause };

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

/** What a change reaches in one configuration. In doubt, a node counts as affected. No plugin or script is started. */
export async function affected(config: Config, options: AffectedOptions): Promise<AffectedResult> {
  const model = modelOf(config);
  checkOptions("affected()", options, { ...changeShapes, ...buildShapes });
  const [{ startSurvey, UNLISTED }, { findOrigins }, { spread }] = await Promise.all([
    import("@tfwalk/repository/affected/survey"),
    import("@tfwalk/repository/affected/origins"),
    import("@tfwalk/repository/affected/spread"),
  ]);
  // With no folder, git would only add a second and less helpful error.
  const hasFiles = model.root.module.filenames.length > 0;
  const { survey, diagnostics } = startSurvey(model, hasFiles ? options : { files: [] }, false);
  const found: Origins =
    survey !== undefined && hasFiles
      ? findOrigins(model, survey)
      : { origins: [unknownOrigin(UNLISTED)], linked: new Map(), gaps: [] };

  const built = build(model, options);
  const ofGraph = [...built.diagnostics, ...numberWaves(built.graph.vertices).map(({ diagnostic }) => diagnostic)];
  const earlier = survey && (await earlierConfig(model, survey, found));
  const nodes = spread(found.origins, built, earlier && build(earlier, options));
  const outputs = nodes.filter(({ kind, module }) => kind === "output" && module === "");
  return {
    affected: found.origins.length > 0,
    causes: found.origins.map(({ cause }) => cause),
    nodes,
    outputs: outputs.map(({ address }) => address.slice("output.".length)).sort(),
    diagnostics: [...diagnostics, ...model.diagnostics, ...(hasErrors(model.diagnostics) ? [] : ofGraph)],
    gaps: [...model.gaps, ...built.gaps, ...found.gaps],
  };
}

/** The root modules under a folder that a change reaches. Problems are in `diagnostics`. */
export async function affectedRoots(directory: string, options: AffectedRootsOptions): Promise<AffectedRootsResult> {
  checkArgument("The folder of affectedRoots()", directory, text);
  checkOptions("affectedRoots()", options, { ...changeShapes, ...settingShapes });
  return (await import("@tfwalk/repository/affected/recursive")).affectedRoots(directory, options);
}

async function earlierConfig(model: Model, { changes }: Survey, found: Origins): Promise<Model | undefined> {
  const texts = changes.all.flatMap(({ path, before }) => (before === undefined ? [] : [[path, before] as const]));
  if (texts.length === 0 || found.origins.length === 0) return undefined;
  return reloadConfig(model, Object.fromEntries([...texts, ...found.linked]));
}
