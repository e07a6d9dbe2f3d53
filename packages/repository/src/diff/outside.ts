import { resolve } from "node:path";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import { filenameOf } from "@tfwalk/core/files/source";
import { appendTo } from "@tfwalk/core/lists";
import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Checkout } from "../checkout/checkout";
import { loadedVariableFiles } from "../checkout/variable-files";
import { isVariableFile, realPathOf } from "../files/paths";
import type { Cause, Origin, Target } from "../pieces/cause";
import type { Walked } from "../symbolic/side";
import { spread, type Version } from "../tracing/spread";
import type { Outside } from "./comparison";

/** With no list of changed files, everything is compared. */
export const NOTHING_OUTSIDE: Outside = { reached: undefined, unseen: new Map(), read: new Map(), files: new Map() };

/** What the origins of a change say beyond the values, with a gap for each that no comparison can cover. */
export function outsideOf(
  origins: readonly Origin[],
  checkout: Checkout,
  before: Walked,
  after: Walked,
): { outside: Outside; gaps: Gap[] } {
  const versionOf = ({ config, started: { built } }: Walked): Version | undefined => built && { config, built };
  const [now, earlier] = [versionOf(after), versionOf(before)];
  if (now === undefined) return { outside: NOTHING_OUTSIDE, gaps: [] };
  const { config } = now;
  const nameOf = (file: string): string => filenameOf(config.directory, resolve(checkout.directory, file));
  const loaded = new Set([before, after].flatMap((side) => loadedVariableFiles(side.config)));
  // A loaded variable file is compared by its values, even if its name also fits a guessed path.
  const isCompared = ({ kind, file = "" }: Cause): boolean =>
    kind === "may-read" && loaded.has(resolve(checkout.directory, file));
  const unseen = new Map<string, string>();
  const hidden = origins.filter(
    ({ cause, isUnseen, targets }) => isUnseen === true && !targets.some(isWholeRoot) && !isCompared(cause),
  );
  const subjects = new Map(hidden.map(({ cause, upstream }) => [cause, upstream ?? nameOf(cause.file ?? "")]));
  for (const { address, cause } of hidden.length === 0 ? [] : spread(hidden, now, earlier))
    unseen.set(address, subjects.get(cause) ?? "");
  const shown = new Set(unseen.values());
  const files = new Map<string, string[]>();
  const reads = origins.filter(({ cause }) => cause.kind.endsWith("read") && !isCompared(cause));
  const readers = reads.length === 0 ? [] : spread(reads, now, earlier);
  const read = new Map(readers.map(({ address, cause }) => [address, nameOf(cause.file ?? "")]));
  for (const { cause, targets } of origins.filter(({ cause }) => cause.kind.endsWith("read"))) {
    for (const target of targets)
      if (target.kind === "address" && cause.file !== undefined) appendTo(files, target.address, nameOf(cause.file));
  }

  const gaps = origins.flatMap(({ cause: { kind, file }, targets, isUnseen, isAssignment, upstream }): Gap[] => {
    if (file === undefined) {
      const detail = "Its outputs change, and Terragrunt's settings for this unit read them.";
      return upstream !== undefined && targets.some(isWholeRoot)
        ? [{ kind: "upstream-outputs", subject: upstream, detail }]
        : [];
    }
    const subject = nameOf(file);
    if (
      (isVariableFile(file) || isAssignment === true) &&
      !loaded.has(realPathOf(checkout.files, resolve(checkout.directory, file)))
    ) {
      return [
        {
          kind: "unused-variable-file",
          subject,
          detail: "This file changed and may serve this root module, but it was not given, so it is not compared.",
        },
      ];
    }
    const isWhole = isUnseen === true && targets.some(isWholeRoot);
    if (
      !(kind === "unclaimed" || isWhole) ||
      shown.has(subject) ||
      isConfigurationFile(file) ||
      /\.(md|png|svg|tftest\.hcl)$/.test(file)
    )
      return [];
    return [{ kind: "untraced-file", subject, detail: "This file changed, and a provider or a command may read it." }];
  });
  return {
    outside: { reached: new Set(spread(origins, now, earlier).map(({ address }) => address)), unseen, read, files },
    gaps,
  };
}

function isWholeRoot(target: Target): boolean {
  return target.kind === "address" && target.address === "";
}
