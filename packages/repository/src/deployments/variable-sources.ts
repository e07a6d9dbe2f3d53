import { dirname, isAbsolute, join, relative } from "node:path";
import { configurationFiles } from "@tfwalk/core/config/filenames";
import { isWithin } from "@tfwalk/core/files/within";
import { appendTo } from "@tfwalk/core/lists";
import { lazy } from "@tfwalk/hcl/lazy";
import type { Checkout } from "../checkout/checkout";
import { scanRepository, UNIT_FILES } from "../checkout/scan";
import { readAssignments } from "../checkout/variable-files";
import { Scenarios, type Assignments } from "../evaluation/scenarios";
import { isAutomaticVariableFile, kindAt, namesIn, realPathOf, upFrom } from "../files/paths";
import { extraArguments } from "../terragrunt/arguments";
import { readUnit } from "../terragrunt/unit";
import { declaresOnlyVariables } from "./candidates";
import { declarationsIn } from "./declarations";
import { hasChosenFiles, isDefinite, type Opened } from "./deployment";
import { FOR_ANY_JOB } from "./open";

export interface VariableFile {
  readonly path: string;
  readonly values: Assignments;
}

/** Which variable files may serve a root module whose deployment the repository does not describe. */
export class VariableSources {
  readonly #checkout: Checkout;
  /** Other revisions, in which a folder that is now empty may have held a root module. */
  readonly #checkouts: readonly Checkout[];
  readonly #owners = new Map<string, string | undefined>();

  constructor(checkout: Checkout, earlier: Checkout | undefined) {
    this.#checkout = checkout;
    this.#checkouts = earlier === undefined ? [checkout] : [checkout, earlier];
  }

  /** The files that a declared deployment or a Terragrunt unit names. */
  readonly #spokenFor = lazy((): ReadonlySet<string> => {
    const checkout = this.#checkout;
    const declared = [...declarationsIn(checkout).byName.values()].flatMap((each) => [
      ...each.variableFiles,
      ...each.backendFiles,
    ]);
    const ofUnits = scanRepository(checkout).units.flatMap((directory) => {
      const unit = readUnit(checkout, directory, FOR_ANY_JOB);
      return [...unit.reading.touched, ...extraArguments(unit, checkout.files, directory).files];
    });
    return new Set([...declared, ...ofUnits].map((path) => realPathOf(checkout.files, path)));
  });

  /**
   * By variable, and then both by the owner's absolute folder and by the name inside it. The second lets the like files
   * of a thousand roots be ruled out in one step.
   */
  readonly #byVariable = lazy(() => {
    const index = new Map<string, Map<string, VariableFile[]>>();
    for (const path of scanRepository(this.#checkout).variableFiles) {
      const owner = this.ownerOf(path);
      if (declarationsIn(this.#checkout).ignores(path)) continue;
      const file = { path, values: readAssignments(this.#checkout, path) };
      for (const name of file.values.keys()) {
        const groups = index.get(name) ?? new Map<string, VariableFile[]>();
        index.set(name, groups);
        appendTo(groups, owner === undefined ? "" : relative(owner, path), file);
        if (owner !== undefined) appendTo(groups, owner, file);
      }
    }
    return index;
  });

  readonly #namesInOwners = lazy(() => {
    const names = [...this.#byVariable().values()].flatMap((groups) => [...groups.keys()]);
    return new Set(names.filter((name) => name !== "" && !isAbsolute(name)));
  });

  /** Whether only the repository's word for who uses the file keeps it from other root modules. */
  isSpokenFor(path: string): boolean {
    return this.#spokenFor().has(path);
  }

  /** A file may serve any root module, unless where it lies shows that it is another's own. */
  mayServe(path: string, root: string): boolean {
    if (declarationsIn(this.#checkout).ignores(path)) return false;
    const owner = this.ownerOf(path);
    return owner === undefined || isWithin(owner, root) || this.#mayBorrow(relative(owner, path), root);
  }

  /** Whether `root` may be given another root's file, which has this name inside that one's folder. */
  #mayBorrow(name: string, root: string): boolean {
    const isAutomatic = dirname(name) === "." && isAutomaticVariableFile(name);
    return !isAutomatic && kindAt(this.#checkout.files, join(root, name)) === undefined;
  }

  /** The nearest folder at or above a file's that holds more than variables. */
  ownerOf(path: string): string | undefined {
    if (!this.#owners.has(path)) {
      const holdsRoot = (folder: string): boolean => this.#checkouts.some((checkout) => mayBeRoot(checkout, folder));
      this.#owners.set(path, [...upFrom(dirname(path))].find(holdsRoot));
    }
    return this.#owners.get(path);
  }

  /** The ways in which a deployment may be run. With `isAsGiven`, no file replaces one that the caller chose. */
  scenariosOf(opened: Opened, isAsGiven = false): Scenarios {
    const { config } = opened;
    if (isDefinite(opened)) return new Scenarios(config);
    const isFinal = (name: string): boolean =>
      isAsGiven &&
      hasChosenFiles(opened) &&
      (config.inputs.has(name) || config.root.module.variables.get(name)?.default !== undefined);
    return new Scenarios(config, (name) => (isFinal(name) ? [] : this.assignmentsFor(config.directory, name)));
  }

  assignmentsFor(root: string, variable: string): Assignments[] {
    return this.filesFor(root, variable).map(({ values }) => values);
  }

  /** Those that set a variable and may serve a root module, but are not loaded by themselves. */
  filesFor(root: string, variable: string): VariableFile[] {
    const groups = this.#byVariable().get(variable);
    if (groups === undefined) return [];
    const above = [...upFrom(root)].flatMap((folder) => groups.get(folder) ?? []);
    const elsewhere = [...this.#namesInOwners()].flatMap((name) =>
      groups.has(name) && this.#mayBorrow(name, root) ? (groups.get(name) ?? []) : [],
    );
    const isLoaded = ({ path }: VariableFile): boolean => dirname(path) === root && isAutomaticVariableFile(path);
    return [...new Set([...above, ...(groups.get("") ?? []), ...elsewhere])].filter((file) => !isLoaded(file));
  }
}

function mayBeRoot(checkout: Checkout, folder: string): boolean {
  const names = namesIn(checkout.files, folder);
  if (UNIT_FILES.some((name) => names.includes(name))) return true;
  return configurationFiles(names).length > 0 && !declaresOnlyVariables(checkout, folder);
}
