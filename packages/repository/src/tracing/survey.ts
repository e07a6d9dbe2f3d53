import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import type { Checkout } from "../checkout/checkout";
import { scanRepository } from "../checkout/scan";
import { VariableSources } from "../deployments/variable-sources";
import { realPathOf } from "../files/paths";
import { ChangeSet, namedChanges, type Change, type Listed, type Listing } from "../git/changes";
import { changesSince } from "../git/since";

/** What changed. Give one of the two. */
export type ChangeOptions =
  | {
      /** Files that were edited, added or deleted, relative to the working directory. */
      readonly files: readonly string[];
      readonly since?: undefined;
    }
  | {
      /** A git ref. The working tree, untracked files included, is compared with its merge base with HEAD. */
      readonly since: string;
      readonly files?: undefined;
    };

/** What the root modules of one run share. */
export interface Survey {
  readonly checkout: Checkout;
  /** The merge base. Undefined where the changed files were only named. */
  readonly earlier: Checkout | undefined;
  readonly changes: ChangeSet;
  /** The changed files that are not configuration, and so may be some block's data. */
  readonly data: readonly Change[];
  /** Whether a string that no function opens may name a changed file. Finding out takes evaluating it. */
  readonly searchesTexts: boolean;
  readonly sources: VariableSources;
  /** Every folder is being examined, so a configuration file that this root does not load is another's to claim. */
  readonly isRecursive: boolean;
}

export const UNLISTED = "The changes could not be listed, so nothing can be ruled out.";

export function listChanges(
  { directory, files: disk }: { readonly directory: string; readonly files: FileSystem },
  { files, since }: Partial<Record<keyof ChangeOptions, unknown>>,
): Listed {
  if (typeof since === "string" && files === undefined) return changesSince(since, directory);
  if (Array.isArray(files) && since === undefined) return namedChanges(files as string[], disk);
  throw new TypeError("Expected either files, a list of paths, or since, a git ref.");
}

export function startSurvey(working: Checkout, listing: Listing, isRecursive: boolean): Survey {
  const { present } = listing;
  const checkout = present !== undefined && present.entries.size > 0 ? working.at(present) : working;
  const earlier = listing.earlier && working.at(listing.earlier);
  const changes = new ChangeSet([...turnedLinks(checkout, earlier, listing), ...listing.changes], checkout.files);
  const sources = new VariableSources(checkout, earlier);
  const data = changes.all.filter(isData);
  return { checkout, earlier, changes, data, searchesTexts: data.length > 0, sources, isRecursive };
}

/** The links that lead somewhere else than before because one on their way was turned. Git lists only that one. */
function turnedLinks(checkout: Checkout, earlier: Checkout | undefined, listing: Listing): Change[] {
  const isLink = ({ path }: Change): boolean =>
    listing.earlier?.entries.get(path)?.isLink === true || realPathOf(checkout.files, path) !== path;
  if (earlier === undefined || !listing.changes.some(isLink)) return [];
  return [...scanRepository(checkout).links].flatMap(([path, real]) =>
    realPathOf(earlier.files, path) === real ? [] : { path },
  );
}

/** A configuration file is there for the loader, so only a sure sign makes it some block's data as well. */
export function isData({ path }: Change): boolean {
  return !isConfigurationFile(path);
}
