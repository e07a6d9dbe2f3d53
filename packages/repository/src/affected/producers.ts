import { resolve } from "node:path";
import { SourceFile, type Range } from "@tfwalk/hcl/diagnostics/range";
import { UNIT_FILES } from "../checkout/scan";
import { declarationsIn } from "../deployments/declarations";
import { inferredAt } from "../deployments/deployment";
import { namesIn } from "../files/paths";
import type { Inspection, Inspector } from "../inspection/inspect";
import type { Survey } from "../tracing/survey";

/** Whether a change may make a deployment read another output or another state, which its producer may lack. */
export function changesReads({ profile, tracing }: Inspection, { checkout, earlier }: Survey): boolean {
  const edited = (tracing?.origins ?? []).flatMap(({ cause }) => cause.range ?? []);
  const isEdited = ({ filename, startOffset }: Range): boolean =>
    edited.some(
      (edit) => edit.filename === filename && edit.startOffset <= startOffset && startOffset < edit.endOffset,
    );
  const isNew = ({ filename, text }: Range): boolean => {
    const source = earlier?.source(resolve(checkout.directory, filename));
    return !(source instanceof SourceFile && source.text.includes(text));
  };
  return profile.needs.some(({ range, reads }) => isEdited(range) || reads.some((read) => isNew(read.range)));
}

/**
 * The Terragrunt units whose outputs reach a deployment, however indirectly. Undefined where a link on the way names
 * no unit, so that it takes the whole repository to find its producer.
 */
export function unitsBehind(consumer: Inspection, inspector: Inspector): Inspection[] | undefined {
  const { checkout } = inspector;
  if (declarationsIn(checkout).byName.size > 0) return undefined;
  const found = new Map([[consumer.id.path, consumer]]);
  // A map visits what is added to it on the way.
  for (const { profile } of found.values()) {
    for (const { unit } of profile.needs) {
      if (unit === undefined || !namesIn(checkout.files, unit).some((name) => UNIT_FILES.includes(name)))
        return undefined;
      if (!found.has(unit)) found.set(unit, inspector.inspect(inferredAt(checkout, unit)));
    }
  }
  return [...found.values()];
}
