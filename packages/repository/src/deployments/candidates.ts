import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { fileSchema } from "@tfwalk/core/config/blocks/schema";
import { configurationFiles } from "@tfwalk/core/config/filenames";
import { isWithin } from "@tfwalk/core/files/within";
import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { compareText } from "@tfwalk/hcl/values/text";
import type { Checkout } from "../checkout/checkout";
import { scanFolders, scanRepository, UNIT_FILES, type Scan } from "../checkout/scan";
import { isAutomaticVariableFile, LOCK_FILE, namesIn, realPathOf } from "../files/paths";
import { declarationsIn } from "./declarations";
import { inferredAt, type DeploymentId, type Opened } from "./deployment";
import { foldersOf } from "./folders";

/** What loading a deployment tells of the other folders. */
export interface Usage {
  readonly id: DeploymentId;
  /** The folders of the modules that it calls, and of a unit's source. */
  readonly modules: readonly string[];
  /** The folders whose unit files it includes. */
  readonly included: readonly string[];
}

const LOCAL_SOURCE = /\bsource"?\s*[=:]\s*"(\.\.?\/[^"$]*)"/g;
/** A block that is not a variable's. Where a file has none at the start of a line, it takes parsing to tell. */
const OTHER_BLOCK = /^(resource|data|module|output|locals|terraform|provider)\s*["{]/m;
const BACKEND = /\b(backend|cloud)\b/;
const EXAMPLES = /^(examples?|tests?)$/;

/**
 * Finds the deployments under `top`, and gives what `examine` makes of each. Only loading a root shows which folders
 * are its modules, so it goes in rounds: first what is surely deployed, then what nothing seems to call, then the rest.
 */
export async function findDeployments<Found extends Usage>(
  checkout: Checkout,
  top: string,
  earlier: Checkout | undefined,
  examine: (ids: readonly DeploymentId[]) => Promise<readonly Found[]>,
): Promise<{ found: Found[]; scan: Scan }> {
  const { files } = checkout;
  const scan = top === checkout.top() ? scanRepository(checkout) : scanFolders(checkout, top);
  const declarations = declarationsIn(checkout);
  const declared = [...declarations.byName.values()].filter(({ root }) => isWithin(top, root));
  const taken = new Set(declared.map(({ root }) => root));
  const isOpen = (path: string): boolean => !taken.has(realPathOf(files, path)) && !declarations.ignores(path);
  const [all, called, sources, included] = [
    new Array<Found>(),
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
  ];
  const add = async (ids: readonly DeploymentId[], uses = called): Promise<void> => {
    for (const found of await examine(ids)) {
      all.push(found);
      const own = realPathOf(files, found.id.path);
      for (const folder of found.modules) if (!isExampleOf(folder, own)) uses.add(folder);
      for (const folder of found.included) included.add(folder);
    }
  };
  const inferred = (path: string): DeploymentId => inferredAt(checkout, path);

  const units = new Set([...scan.units, ...scan.stacks].filter(isOpen));
  await add(declared.map(({ name, root }) => ({ name, path: root, isDeclared: true })));
  await add([...units].map(inferred), sources);
  const folders = [...scan.modules.keys()].filter(
    (path) => !units.has(path) && isOpen(path) && !isOnlyShared(checkout, path, scan, earlier),
  );
  const named = foldersNamedAsSources(checkout, scan);
  const isRoot = (path: string): boolean => {
    const real = realPathOf(files, path);
    // A module that is written for Terragrunt often has an empty backend block.
    if (!(called.has(real) || sources.has(real)) || keepsState(checkout, real, sources.has(real))) return true;
    return !sources.has(real) && showsRun(checkout, real);
  };
  await add(folders.filter((path) => !named.has(realPathOf(files, path)) && isRoot(path)).map(inferred));
  // One at a time, since in a loop of calls the first must hide the others.
  for (const path of folders) if (named.has(realPathOf(files, path)) && isRoot(path)) await add([inferred(path)]);

  const isKept = ({ id: { path, isDeclared } }: Found): boolean =>
    isDeclared ||
    (units.has(path)
      ? !included.has(path) || (scan.modules.has(path) && !declaresOnlyVariables(checkout, path))
      : isRoot(path));
  return { found: all.filter(isKept).sort((left, right) => compareText(left.id.name, right.id.name)), scan };
}

export function usageOf({ id, config, terragrunt }: Opened): Usage {
  const source = terragrunt?.unit.source;
  const own = terragrunt?.unit.directory ?? config.directory;
  const modules = [
    ...foldersOf(config).map(({ path }) => path),
    ...(source && "folder" in source ? [source.folder] : []),
  ];
  const included = [...(terragrunt?.unit.included ?? [])]
    .filter((path) => UNIT_FILES.includes(basename(path)))
    .map(dirname);
  return { id, modules: modules.filter((path) => path !== own), included };
}

export function declaresOnlyVariables(checkout: Checkout, folder: string): boolean {
  const paths = configurationFiles(namesIn(checkout.files, folder)).map((name) => join(folder, name));
  if (paths.some((path) => checkout.mentions(path, OTHER_BLOCK))) return false;
  const parsed = paths.map((path) => checkout.parse(path, fileSchema));
  const blocks = parsed.flatMap(({ body }) => body?.blocks ?? []);
  return (
    blocks.length > 0 &&
    blocks.every(({ type }) => type === "variable") &&
    !parsed.some(({ diagnostics }) => hasErrors(diagnostics))
  );
}

/** A folder that only declares variables, or that only holds what others link to. */
function isOnlyShared(checkout: Checkout, folder: string, scan: Scan, earlier: Checkout | undefined): boolean {
  // A root module that has just lost all but its variables is about to destroy everything.
  const hadMore = (): boolean =>
    earlier !== undefined &&
    configurationFiles(namesIn(earlier.files, folder)).length > 0 &&
    !declaresOnlyVariables(earlier, folder);
  if (declaresOnlyVariables(checkout, folder)) return !hadMore();
  if (!scan.modules.get(folder)?.every((name) => scan.linkedFiles.has(join(folder, name)))) return false;
  // One environment may hold the files that the others link to. It then has files of its own that show it is run.
  const showsUse = (name: string): boolean =>
    name === LOCK_FILE || name === ".terraform" || isAutomaticVariableFile(name);
  return !namesIn(checkout.files, folder).some((name) => showsUse(name) && !scan.linkedFiles.has(join(folder, name)));
}

/** A guess from the text, which only decides the order of loading. */
function foldersNamedAsSources(checkout: Checkout, { modules }: Scan): Set<string> {
  return new Set([...modules].flatMap(([folder, names]) => foldersNamedIn(checkout, folder, names)));
}

/** The real paths of the local sources that the text of these files names. */
export function foldersNamedIn(checkout: Checkout, folder: string, names: readonly string[]): string[] {
  return names
    .map((name) => checkout.source(join(folder, name)))
    .flatMap((source) => (source instanceof SourceFile ? localSourcesIn(source.text) : []))
    .map((path) => realPathOf(checkout.files, resolve(folder, path)));
}

/** Whether a folder holds a file that OpenTofu reads only in a root module. */
export function showsRun({ files }: Checkout, folder: string): boolean {
  return namesIn(files, folder).some((name) => isAutomaticVariableFile(name) || name === "terraform.tfstate");
}

export function localSourcesIn(text: string): string[] {
  return Array.from(text.matchAll(LOCAL_SOURCE), ([, path = ""]) => path);
}

/** A `backend` or `cloud` block makes a folder a root module even if another calls it. */
function keepsState(checkout: Checkout, folder: string, needsSettings: boolean): boolean {
  return configurationFiles(namesIn(checkout.files, folder))
    .map((name) => join(folder, name))
    .filter((path) => checkout.mentions(path, BACKEND))
    .flatMap((path) => checkout.parse(path, fileSchema).body?.blocks ?? [])
    .flatMap(({ type, body }) => (type === "terraform" ? body.blocks : []))
    .some(
      ({ type, body }) => (type === "backend" || type === "cloud") && (!needsSettings || body.attributes.length > 0),
    );
}

function isExampleOf(module: string, caller: string): boolean {
  return (
    isWithin(module, caller) &&
    relative(module, caller)
      .split(sep)
      .some((name) => EXAMPLES.test(name))
  );
}
