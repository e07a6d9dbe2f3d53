import { folderOnDisk, type RootFolder } from "@tfwalk/core/config/root-folder";
import { isWithin } from "@tfwalk/core/files/within";
import { resolveLimits } from "@tfwalk/core/limits";
import { error, hasErrors, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Checkout, Settings } from "../checkout/checkout";
import type { Scan } from "../checkout/scan";
import { declarationsIn } from "../deployments/declarations";
import { Matcher } from "../links/match";
import type { Need } from "../links/profile";
import type { Inspection, Inspector } from "./inspect";
import { inspectAll, type ThreadOptions } from "./threads";

export type RepositoryOptions = Settings & ThreadOptions;

/** The folder that is asked about, or the error that keeps it from being searched. */
export function openRepository(directory: string, { confine, limits }: Settings): RootFolder {
  const folder = folderOnDisk(directory, confine);
  return { ...folder, failure: folder.failure ?? resolveLimits(limits).diagnostics[0] };
}

/** The deployments under the folder that is asked about, and those elsewhere in the repository that they may need. */
export async function inspectRepository(
  inspector: Inspector,
  options: ThreadOptions,
): Promise<{ inside: Inspection[]; all: Inspection[]; scan: Scan }> {
  const { checkout } = inspector;
  const { found: inside, scan } = await inspectAll(inspector, checkout.directory, options);
  if (checkout.top() === checkout.directory) return { inside, all: inside, scan };
  const matcher = new Matcher(inside);
  const isMet = (consumer: Inspection, need: Need): boolean =>
    matcher.matchesOf(consumer, need).some(({ certainty }) => certainty === "certain");
  if (inside.every((consumer) => consumer.profile.needs.every((need) => isMet(consumer, need))))
    return { inside, all: inside, scan };
  const { found } = await inspectAll(inspector, checkout.top(), options);
  return { inside, all: [...inside, ...found.filter(({ id }) => !isWithin(checkout.directory, id.path))], scan };
}

/** Empty where tfwalk.hcl has an error, since it may have declared some. */
export function noDeployments(directory: string, checkout: Checkout): Diagnostic[] {
  if (hasErrors(declarationsIn(checkout).diagnostics)) return [];
  return [error("No configuration files", `No folder under ${directory} holds a .tf, .tofu or terragrunt.hcl file.`)];
}

export function distinctGaps(gaps: readonly Gap[]): Gap[] {
  return [...new Map(gaps.map((gap) => [gap.subject + gap.detail, gap])).values()];
}
