import { dirname, join, relative } from "node:path";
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
import { isDefinite, type Opened } from "./deployment";
import { FOR_ANY_JOB } from "./open";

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

  readonly #byVariable = lazy(() => {
    const index = new Map<string, { path: string; values: Assignments }[]>();
    for (const path of scanRepository(this.#checkout).variableFiles) {
      const values = readAssignments(this.#checkout, path);
      for (const name of values.keys()) appendTo(index, name, { path, values });
    }
    return index;
  });

  /** Whether only the repository's word for who uses the file keeps it from other root modules. */
  isSpokenFor(path: string): boolean {
    return this.#spokenFor().has(path);
  }

  /** A file may serve any root module, unless where it lies shows that it is another's own. */
  mayServe(path: string, root: string): boolean {
    if (declarationsIn(this.#checkout).ignores(path)) return false;
    const owner = this.ownerOf(path);
    if (owner === undefined || isWithin(owner, root)) return true;
    if (owner === dirname(path) && isAutomaticVariableFile(path)) return false;
    return kindAt(this.#checkout.files, join(root, relative(owner, path))) === undefined;
  }

  /** The nearest folder at or above a file's that holds more than variables. */
  ownerOf(path: string): string | undefined {
    if (!this.#owners.has(path)) {
      const holdsRoot = (folder: string): boolean => this.#checkouts.some((checkout) => mayBeRoot(checkout, folder));
      this.#owners.set(path, [...upFrom(dirname(path))].find(holdsRoot));
    }
    return this.#owners.get(path);
  }

  /** The ways in which a deployment may be run. */
  scenariosOf(opened: Opened): Scenarios {
    const { config } = opened;
    if (isDefinite(opened)) return new Scenarios(config);
    return new Scenarios(config, (name) => this.assignmentsFor(config.directory, name));
  }

  assignmentsFor(root: string, variable: string): Assignments[] {
    const files = this.#byVariable().get(variable) ?? [];
    const isLoaded = (path: string): boolean => dirname(path) === root && isAutomaticVariableFile(path);
    return files.flatMap(({ path, values }) => (!isLoaded(path) && this.mayServe(path, root) ? [values] : []));
  }
}

function mayBeRoot(checkout: Checkout, folder: string): boolean {
  const names = namesIn(checkout.files, folder);
  if (UNIT_FILES.some((name) => names.includes(name))) return true;
  return configurationFiles(names).length > 0 && !declaresOnlyVariables(checkout, folder);
}
