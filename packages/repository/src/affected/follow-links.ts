import { appendTo } from "@tfwalk/core/lists";
import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { lazy } from "@tfwalk/hcl/lazy";
import type { Inspection } from "../inspection/inspect";
import { Matcher, unmetReads, type Match } from "../links/match";
import type { OutputRead } from "../links/output-uses";
import type { Need } from "../links/profile";
import { missingOutputs, unmatchedGap } from "../links/reports";
import type { Origin } from "../pieces/cause";
import type { Survey } from "../tracing/survey";
import { ChangedOutputs } from "./changed-outputs";

/** What reaches each deployment, once changed outputs have been followed to the deployments that read them. */
export interface Followed {
  /** Only for those that are affected. */
  readonly origins: ReadonlyMap<Inspection, readonly Origin[]>;
  /** Those of the deployment's links, which matter only once something has changed. */
  reportOn(consumer: Inspection): { readonly diagnostics: readonly Diagnostic[]; readonly gaps: readonly Gap[] };
}

export function followLinks(members: readonly Inspection[], survey: Survey): Followed {
  const origins = new Map(
    members.flatMap((member) => (member.tracing?.origins.length ? [[member, member.tracing.origins] as const] : [])),
  );
  const matches = new Map<Need, Match<Inspection>[]>();
  const readers = new Map<Inspection, Match<Inspection>[]>();
  const matcher = lazy(() => new Matcher(members));
  for (const consumer of origins.size === 0 ? [] : members) {
    for (const need of consumer.profile.needs) {
      matches.set(need, matcher().matchesOf(consumer, need));
      for (const match of matches.get(need) ?? [])
        if (need.reads.length > 0 && match.producer !== consumer) appendTo(readers, match.producer, match);
    }
  }

  const followed = new Map<OutputRead, Set<Inspection>>();
  const finders = new Map<Inspection, ChangedOutputs>();
  // A set visits what is added to it on the way, so a producer that gains an origin has another turn.
  const pending = new Set(origins.keys());
  for (const producer of pending) {
    pending.delete(producer);
    // Finding the changed outputs takes the producer's graph, which is not worth building for one more cause.
    const open = (readers.get(producer) ?? []).filter(
      ({ consumer }) => !origins.has(consumer) || readers.has(consumer) || !survey.isRecursive,
    );
    if (open.length === 0) continue;
    const finder = finders.get(producer) ?? new ChangedOutputs(survey, producer.id);
    finders.set(producer, finder);
    const changed = finder.from(origins.get(producer) ?? []);
    for (const match of open) {
      const reads = readsOf(match, changed).filter((read) => followed.get(read)?.has(producer) !== true);
      if (reads.length === 0) continue;
      for (const read of reads) followed.set(read, (followed.get(read) ?? new Set<Inspection>()).add(producer));
      origins.set(match.consumer, [...(origins.get(match.consumer) ?? []), ...originsOf(match, reads)]);
      pending.add(match.consumer);
    }
  }

  const reportOn: Followed["reportOn"] = (consumer) => {
    const needs = consumer.profile.needs.flatMap((need) =>
      matches.has(need) ? [{ need, found: matches.get(need) ?? [] }] : [],
    );
    return {
      diagnostics: origins.has(consumer)
        ? needs.flatMap(({ need, found }) => missingOutputs(need, found, survey.checkout))
        : [],
      // Every producer that may be the one has been followed, so only a link with none leaves anything open.
      gaps: needs
        .flatMap(({ need, found }) => unmatchedGap(consumer, need, found, survey.checkout))
        .filter(({ kind }) => kind === "unmatched-link"),
    };
  };
  return { origins, reportOn };
}

function readsOf(
  { need, producer, certainty }: Match,
  changed: ReadonlySet<string> | undefined,
): readonly OutputRead[] {
  // A producer that never had an output which the consumer needs is not the one that it reads.
  const isRuledOut =
    certainty !== "certain" &&
    unmetReads(need, producer.profile).some(({ output = "" }) => changed?.has(output) === false);
  if (isRuledOut || changed?.size === 0) return [];
  return need.reads.filter(
    ({ output, targets }) => targets.length > 0 && (output === undefined || changed?.has(output) !== false),
  );
}

/** One for each output. */
function originsOf({ producer, certainty }: Match, reads: readonly OutputRead[]): Origin[] {
  const byOutput = new Map<string | undefined, OutputRead[]>();
  for (const read of reads) appendTo(byOutput, read.output, read);
  const [kind, verb] = certainty === "certain" ? ["upstream", "reads"] : ["may-read-upstream", "may read"];
  return Array.from(byOutput, ([output, all]) => {
    const what = output === undefined ? "the outputs" : `the output ${output}`;
    const detail = `This ${verb} ${what} of ${producer.id.name}, which the change reaches.`;
    return {
      cause: { kind, detail, range: all[0]?.range },
      targets: all.flatMap(({ targets }) => targets),
      isUnseen: true,
      upstream: producer.id.name,
    };
  });
}
