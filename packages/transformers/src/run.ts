import type { Draft } from "@tfwalk/core/graph/draft";
import type { GraphTransformer } from "@tfwalk/core/graph/transformer";
import { refusal, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import type { Pipeline } from "./pipeline";

export type ChooseTransformers = (standard: readonly GraphTransformer[]) => readonly GraphTransformer[];

/** Stops at the first transformer that throws, since the later ones would build on half its work. */
export function runPipeline(draft: Draft, pipeline: Pipeline, choose: ChooseTransformers | undefined): Diagnostic[] {
  // Callers get these as plain transformers, and the only draft that they can pass back is the whole one.
  const standard: readonly GraphTransformer[] = [...pipeline.declaring, ...pipeline.referring, ...pipeline.finishing];
  const reports: (readonly Diagnostic[])[] = [];
  for (const transformer of choose === undefined ? standard : inStages(checkList(choose(standard)), pipeline)) {
    try {
      reports.push(checkResult(transformer.transform(draft)));
    } catch (failure) {
      // With only tfwalk's own code at work, anything but a refusal is a bug.
      if (!(failure instanceof Refusal) && choose === undefined) throw failure;
      reports.push([failure instanceof Refusal ? failure.at(undefined) : failed(transformer, failure)]);
      break;
    }
  }
  return reports.flat();
}

/** Goes by name, so that a wrapper around a standard transformer keeps its place. Within a stage, the list's order holds. */
function inStages(transformers: readonly GraphTransformer[], pipeline: Pipeline): GraphTransformer[] {
  const lists = [pipeline.declaring, pipeline.referring, pipeline.finishing];
  const stageOf = ({ name, stage }: GraphTransformer): number => {
    const list = lists.findIndex((standards) => standards.some((standard) => standard.name === name));
    return list >= 0 ? 2 * list : stage === "after-references" ? 3 : 1;
  };
  return transformers.toSorted((first, second) => stageOf(first) - stageOf(second));
}

function checkList(list: unknown): readonly GraphTransformer[] {
  if (!Array.isArray(list) || !list.every(isTransformer)) {
    throw new TypeError("The transformers option must return an array of objects that have a transform method.");
  }
  const stages: readonly unknown[] = [undefined, "before-references", "after-references"];
  if (list.every(({ stage }) => typeof stage !== "string" || !stage.includes("reference") || stages.includes(stage)))
    return list;
  throw new TypeError('The stage of a transformer is "before-references" or "after-references".');
}

function isTransformer(value: unknown): value is GraphTransformer {
  return typeof value === "object" && value !== null && "transform" in value && typeof value.transform === "function";
}

function checkResult(result: unknown): readonly Diagnostic[] {
  if (result === undefined) return [];
  if (Array.isArray(result) && result.every(isDiagnostic)) return result;
  throw new TypeError(
    "transform must be synchronous, and return nothing or an array of { severity, summary, detail }.",
  );
}

function isDiagnostic(value: unknown): value is Diagnostic {
  const { severity, summary, detail } = Object(value) as Record<string, unknown>;
  return (severity === "error" || severity === "warning") && typeof summary === "string" && typeof detail === "string";
}

function failed({ name }: GraphTransformer, failure: unknown): Diagnostic {
  const message = failure instanceof Error ? failure.message : String(failure);
  return refusal("Graph transformer failed", `${name ?? "A transformer with no name"} stopped the build: ${message}`);
}
