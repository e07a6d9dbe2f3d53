import { resolve } from "node:path";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import type { ModuleCall, ModuleTree } from "@tfwalk/core/config/model";
import { traversalsIn } from "@tfwalk/core/decoding/names";
import { foldersNamedIn } from "../deployments/candidates";
import { isDefinite } from "../deployments/deployment";
import { isExact, patternsOf } from "../evaluation/patterns";
import type { Scenarios } from "../evaluation/scenarios";
import { namesIn, realPathOf } from "../files/paths";
import type { Change } from "../git/changes";
import { addressTarget } from "../pieces/cause";
import { followedFolder } from "../terragrunt/source";
import { addUses } from "./file-uses";
import type { Ledger } from "./ledger";

/** Adds the changes to modules that a call may lead to in another run, although they are not loaded in this one. */
export function traceOtherSources(ledger: Ledger, scenarios: Scenarios): void {
  const { opened, survey } = ledger;
  const { config, checkout } = opened;
  for (const { path, caller } of config.modules.values()) {
    if (caller === undefined) continue;
    const folders = otherFolders(ledger, scenarios, caller.tree, caller.call);
    if (folders.length === 0) continue;
    const changes = [...withCalled(ledger, folders)]
      .flatMap((folder): readonly Change[] => survey.changes.inside(folder))
      .filter((change) => !ledger.claimed.has(change));
    const range = checkout.renamed(caller.call.source.range, config.directory);
    const use = { isCertain: false, isEvaluated: caller.call.source.kind !== "string", range };
    addUses(
      ledger,
      path,
      changes.map((change) => ({ ...use, change, targets: [addressTarget(path)] })),
    );
  }
}

function otherFolders({ opened }: Ledger, scenarios: Scenarios, tree: ModuleTree, { source }: ModuleCall): string[] {
  const { config, checkout } = opened;
  if (source.kind === "string") {
    const folder = followedFolder(source.value, checkout.top());
    return folder !== undefined && namesIn(checkout.files, folder).some(isConfigurationFile) ? [folder] : [];
  }
  if (isDefinite(opened) || traversalsIn(source).length === 0) return [];
  const sources = scenarios.answers<string>({ expression: source, binders: [] }, tree, {
    ask: (frame, names) => patternsOf({ expression: source, frame, names }),
    isSettled: isExact,
  });
  return sources
    .filter((text) => isExact(text) && /^\.\.?\//.test(text))
    .map((text) => resolve(config.directory, tree.module.directory, text));
}

/** Those folders, and the modules that their text calls. */
function withCalled({ survey: { checkout } }: Ledger, folders: readonly string[]): Set<string> {
  const all = new Set(folders.map((folder) => realPathOf(checkout.files, folder)));
  // A set visits what is added to it on the way.
  for (const folder of all) {
    const names = namesIn(checkout.files, folder).filter(isConfigurationFile);
    for (const called of foldersNamedIn(checkout, folder, names)) all.add(called);
  }
  return all;
}
