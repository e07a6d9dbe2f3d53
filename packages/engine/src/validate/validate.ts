import pLimit from "p-limit";
import { environmentOf } from "@tfwalk/core/config/context";
import type { Config } from "@tfwalk/core/config/model";
import { compareRanges } from "@tfwalk/core/evaluation/notes";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import type { Vertex } from "@tfwalk/core/graph/digraph";
import { appendTo } from "@tfwalk/core/lists";
import { isWalkable, type GraphNode } from "@tfwalk/core/nodes/capabilities";
import { ResourceNode } from "@tfwalk/core/nodes/resource";
import { hasErrors, refusal, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { distinct } from "@tfwalk/hcl/diagnostics/distinct";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { Reuse } from "@tfwalk/hcl/eval/reuse";
import { openProviders } from "@tfwalk/providers/session";
import type { SchemaOptions } from "@tfwalk/providers/suppliers";
import { build } from "@tfwalk/transformers/build";
import { ProviderBlocks } from "./blocks";
import { findFunction } from "./scope";
import { ValidationServices } from "./services";
import { KnownTypes } from "./types";

export interface ValidateOptions extends Pick<
  SchemaOptions,
  "schemaFile" | "askProviders" | "providers" | "pluginDirectories"
> {
  readonly signal?: AbortSignal | undefined;
}

export interface ValidateResult {
  /** There is no error. With gaps, some blocks were checked only in part. */
  readonly valid: boolean;
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

/** The blocks that a plugin is asked about at one time. */
const IN_FLIGHT = 10;

/** The graph finds these too, but OpenTofu reports them only in a plan. */
const LEFT_TO_THE_PLAN = new Set<string | undefined>([
  "configuration-for-import-target-does-not-exist",
  "self-referential-block",
  "value-derived-from-a-deprecated-source",
  "variable-marked-as-deprecated-by-the-module-author",
]);
const belongs = ({ code }: Diagnostic): boolean => !LEFT_TO_THE_PLAN.has(code);

/** Checks a configuration as `tofu validate` does: each block once, for any values of the inputs, with no state. */
export async function validateConfig(config: Config, options: ValidateOptions): Promise<ValidateResult> {
  if (hasErrors(config.diagnostics)) return resultOf(config.diagnostics, config.gaps);
  const signal = options.signal ?? new AbortController().signal;
  const session = await openProviders(config, options, signal);
  const types = new KnownTypes();
  try {
    await types.load(config, session, options.askProviders === true, signal);
    const built = build(config, { given: { schemas: session.schemas } });
    const cycles = built.cycles.map(({ diagnostic }) => diagnostic);
    const diagnostics = [
      ...config.diagnostics,
      ...session.diagnostics,
      ...types.diagnostics,
      ...built.diagnostics.filter(belongs),
      ...cycles,
    ];
    const gaps = [...config.gaps, ...built.gaps];
    if (hasErrors(diagnostics)) return resultOf(diagnostics, gaps);

    const blocks = new ProviderBlocks(types);
    const environment = environmentOf(config, (gap) => gaps.push(gap));
    const setting = {
      config,
      environment,
      reuse: new Reuse(),
      wrongReferences: built.planErrors.ifEvaluated,
      findFunction,
    };
    const found = await visitAll(built, new ValidationServices({ setting, types, locals: new Map() }, blocks), signal);
    const byPlace = (a: { range?: Range | undefined }, b: { range?: Range | undefined }): number =>
      compareRanges(a.range, b.range);
    return resultOf([...diagnostics, ...found.sort(byPlace)], [...gaps, ...types.gaps(), ...blocks.gaps.sort(byPlace)]);
  } finally {
    await types.close();
    await session.close();
  }
}

/** Goes wave by wave. What waits for a node with an error is skipped, as its own errors might only follow from that. */
async function visitAll(
  { graph, planErrors }: BuiltGraph,
  services: ValidationServices,
  signal: AbortSignal,
): Promise<Diagnostic[]> {
  const waves = new Map<number, Vertex<GraphNode>[]>();
  for (const vertex of graph.vertices) appendTo(waves, vertex.wave, vertex);
  const diagnostics: Diagnostic[] = [];
  const failed = new Set<Vertex<GraphNode>>();
  const limit = pLimit(IN_FLIGHT);
  const finish = (vertex: Vertex<GraphNode>, found: readonly Diagnostic[]): void => {
    for (const diagnostic of found) diagnostics.push(diagnostic);
    if (hasErrors(found)) failed.add(vertex);
  };
  for (const [, vertices] of [...waves].sort(([a], [b]) => a - b)) {
    const running: Promise<void>[] = [];
    for (const vertex of vertices) {
      const { value: node } = vertex;
      const wrong = planErrors.byVertex.get(node.id)?.filter(belongs);
      if (failed.size > 0 && vertex.out.some(({ to }) => failed.has(to))) failed.add(vertex);
      else if (wrong !== undefined && wrong.length > 0) finish(vertex, wrong);
      else if (isWalkable<ValidationServices>(node)) {
        const work = node instanceof ResourceNode ? limit(() => node.walk(services)) : node.walk(services);
        running.push(Promise.resolve(work).then((found) => finish(vertex, found)));
      }
    }
    await Promise.all(running);
    if (signal.aborted) return [...diagnostics, refusal("Walk halted", "The validation was cancelled.")];
  }
  return diagnostics;
}

function resultOf(diagnostics: readonly Diagnostic[], gaps: readonly Gap[]): ValidateResult {
  return { valid: !hasErrors(diagnostics), diagnostics: distinct(diagnostics), gaps };
}
