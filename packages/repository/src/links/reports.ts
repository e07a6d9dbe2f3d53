import { error, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { DEPLOYMENT_FILE, type Checkout } from "../checkout/checkout";
import { unmetReads, type Match, type Profiled } from "./match";
import type { Need } from "./profile";

/** The gap for a need whose producer is not certain, if it has one. `matches` are all of that need's. */
export function unmatchedGap(consumer: Profiled, need: Need, matches: readonly Match[], checkout: Checkout): Gap[] {
  if (need.states?.length === 0 || matches.some(({ certainty }) => certainty === "certain")) return [];
  const { range } = need;
  const subject = `${consumer.id.name}: ${need.subject}`;
  const likely = matches.find(({ certainty }) => certainty === "likely");
  const able = matches.filter(({ producer }) => unmetReads(need, producer.profile).length === 0);
  if (likely !== undefined || able.length > 0) {
    const guess = likely ? `It is taken to be ${likely.producer.id.name}` : `${able.length} of them may be the one`;
    const detail = `The repository does not say for certain which deployment this reads. ${guess}. Declare both in ${DEPLOYMENT_FILE}.`;
    return [{ kind: "uncertain-link", subject, detail, range }];
  }
  const detail =
    need.unit === undefined
      ? "No deployment in the repository writes the state that this reads, so a change to it is not seen."
      : `There is no unit in ${checkout.nameOf(need.unit)}, so a change to it is not seen.`;
  return [{ kind: "unmatched-link", subject, detail, range }];
}

/** An error for each output that is read and that no certain producer has. */
export function missingOutputs(need: Need, matches: readonly Match[], checkout: Checkout): Diagnostic[] {
  const certain = matches.filter(({ certainty }) => certainty === "certain");
  const [first] = certain;
  if (first === undefined) return [];
  const { id, profile } = first.producer;
  const place =
    profile.outputsRange === undefined
      ? `${checkout.nameOf(id.path)} has no outputs`
      : `Its outputs start at ${formatPlace(profile.outputsRange)}`;
  return unmetReads(need, profile)
    .filter((read) => certain.every(({ producer }) => unmetReads(need, producer.profile).includes(read)))
    .map(({ output = "", range }) => {
      const detail =
        `${first.consumer.id.name} reads the output ${output} through ${need.subject}, but ${id.name} has none of that name. ` +
        `${place}.${didYouMean(output, profile.outputs ?? [])}`;
      return error("Missing output of another root module", detail, range);
    });
}
