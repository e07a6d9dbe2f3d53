import { basename, dirname, join, resolve } from "node:path";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import { isWithin } from "@tfwalk/core/files/within";
import { appendTo } from "@tfwalk/core/lists";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import type { Checkout } from "../checkout/checkout";
import { scanRepository } from "../checkout/scan";
import { localSourcesIn, showsRun } from "../deployments/candidates";
import { declarationsIn } from "../deployments/declarations";
import type { Opened } from "../deployments/deployment";
import { foldersOf } from "../deployments/folders";
import { isVariableFile, kindAt, LOCK_FILE, realPathOf } from "../files/paths";
import { editsBetween } from "../pieces/edits";
import { readPieces } from "../pieces/read-pieces";
import { followedFolder } from "../terragrunt/source";
import type { Survey } from "../tracing/survey";

const OUTPUT = /\boutput(\s+["\w]|"\s*:)/;
const BACKEND = /\bbackend\s+["\w]|\bcloud\s*\{|"(backend|cloud)"\s*:/;
const COMPUTED_SOURCE = /(^[ \t]*module\s|"module"\s*:)(?:(?!^\})[^])*?\bsource"?\s*[=:]\s*(?!\s|"[^"$]*")/m;
const GIT_SOURCE = /\bsource"?\s*[=:]\s*"((?:git|bitbucket)[^"]*)"/g;
const FILE_CALL = /\b(template)?file\w*\s*\(/;

/** A folder's configuration files, by their real paths, and all of their text. */
interface Written {
  readonly paths: readonly string[];
  readonly text: string;
}

/**
 * Whether a change may reach an output of any deployment but this one. It goes by the text of the files, which is far
 * cheaper than loading every root module, and it says yes wherever text cannot tell.
 */
export function mayReachOtherOutputs(opened: Opened, survey: Survey): boolean {
  const { checkout, changes } = survey;
  const { modules, units, stacks } = scanRepository(checkout);
  const { byName, read } = declarationsIn(checkout);
  const isChanged = (path: string): boolean => changes.covering(path).length + changes.inside(path).length > 0;
  if (units.length + stacks.length > 0 || [...read].some(isChanged)) return true;
  const folders = new Map([...modules].map(([folder, names]) => [folder, writtenIn(checkout, folder, names)]));
  const touched = new Set<string>();
  for (const { path } of changes.all) {
    const isTouched = testFor(path, survey);
    if (isTouched === undefined || (isConfigurationFile(path) && !folders.has(dirname(path)))) return true;
    for (const [folder, written] of folders) if (isTouched(folder, written)) touched.add(folder);
  }
  addCallers(touched, folders, checkout);

  const { id, config } = opened;
  const own = new Set(foldersOf(config).map(({ path }) => path));
  const others = [...byName.values()].filter(({ name }) => name !== id.name || !id.isDeclared);
  const declared = new Set(others.map(({ root }) => root));
  return [...touched].some((folder) => {
    const text = folders.get(folder)?.text ?? "";
    const isRun = folder !== config.directory && (BACKEND.test(text) || showsRun(checkout, folder));
    const isDeployed = declared.has(folder) || !own.has(folder) || isRun;
    // An edit may have taken the last output away.
    return isDeployed && (OUTPUT.test(text) || changes.inside(folder).some(({ path }) => isConfigurationFile(path)));
  });
}

function writtenIn(checkout: Checkout, folder: string, names: readonly string[]): Written {
  const paths = names.map((name) => realPathOf(checkout.files, join(folder, name)));
  const sources = paths.map((path) => checkout.source(path)).filter((source) => source instanceof SourceFile);
  return { paths, text: sources.map(({ text }) => text).join("\n") };
}

/** Tells the folders that a changed file may bear on. Undefined where that may be any. */
function testFor(path: string, survey: Survey): ((folder: string, written: Written) => boolean) | undefined {
  if (isConfigurationFile(path)) return (folder, { paths }) => folder === dirname(path) || paths.includes(path);
  if (basename(path) === LOCK_FILE)
    return (folder) => realPathOf(survey.checkout.files, join(folder, LOCK_FILE)) === path;
  const names = isVariableFile(path) ? editedVariables(path, survey) : undefined;
  if (names === undefined) return undefined;
  const declares = new RegExp(`\\bvariable\\s+"?(${names.join("|")})["\\s{]|"(${names.join("|")})"\\s*:`);
  return (folder, { text }) =>
    isWithin(folder, path) ||
    (names.length > 0 && declares.test(text)) ||
    (text.includes("tfvars") && FILE_CALL.test(text));
}

function editedVariables(path: string, { checkout, earlier }: Survey): string[] | undefined {
  const [before, now] = [earlier, checkout].map(
    (side) => side && (kindAt(side.files, path) === undefined ? [] : readPieces(side, path)),
  );
  const names = before && now && editsBetween(before, now).map(({ name }) => name.slice("var.".length));
  return names?.every((name) => /^[\w-]+$/.test(name)) === true ? names : undefined;
}

function addCallers(touched: Set<string>, folders: ReadonlyMap<string, Written>, checkout: Checkout): void {
  const callers = new Map<string, string[]>();
  for (const [folder, { text }] of folders) {
    if (COMPUTED_SOURCE.test(text)) touched.add(folder);
    const ofGit = [...text.matchAll(GIT_SOURCE)].flatMap(
      ([, source = ""]) => followedFolder(source, checkout.top()) ?? [],
    );
    for (const source of [...localSourcesIn(text), ...ofGit])
      appendTo(callers, realPathOf(checkout.files, resolve(folder, source)), folder);
  }
  // A set visits what is added to it on the way.
  for (const folder of touched) for (const caller of callers.get(folder) ?? []) touched.add(caller);
}
