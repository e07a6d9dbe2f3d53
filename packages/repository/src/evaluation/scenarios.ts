import { environmentOf } from "@tfwalk/core/config/context";
import type { Config, ModuleTree, Variable } from "@tfwalk/core/config/model";
import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import { stringType } from "@tfwalk/hcl/values/type";
import { stringValue, type Value } from "@tfwalk/hcl/values/value";
import type { Names } from "./bindings";
import { converted, Frame, unknownFrame, type Scenario } from "./frame";
import { namesAt, type Site } from "./sites";
import { another, unlimited } from "./unknowns";

/** The values of one variable file. */
export type Assignments = ReadonlyMap<string, Value>;

/** Finds the variable files that a deployment may give, and that set a variable. */
export type AssignmentFinder = (variable: string) => readonly Assignments[];

/** What evaluating a site gives: a pattern, or something that is described by patterns. */
export interface Question<Answer> {
  ask(frame: Frame, names: Names): readonly Answer[];
  /** Whether knowing the variables could not improve on it. */
  isSettled(answer: Answer): boolean;
}

/**
 * Evaluates a root module in each way that it may be run. Where the repository says how it is deployed, that is one.
 * Otherwise it is with its defaults, with each variable file that may serve it, and with values that nobody wrote down.
 */
export class Scenarios {
  readonly #base: Pick<Scenario, "config" | "environment">;
  readonly #findAssignments: AssignmentFinder | undefined;
  /** With no `findAssignments` it is the only run. Otherwise every variable that is not set is unknown in it. */
  readonly #first: Frame;
  readonly #touched = new Set<string>();
  readonly #others = new Map<Assignments | undefined, Frame>();
  readonly #unknownFrames = new Map<ModuleTree, Frame>();

  /** With no `findAssignments`, the configuration's variables and workspace are those of the deployment. */
  constructor(config: Config, findAssignments?: AssignmentFinder) {
    this.#base = { config, environment: environmentOf(config, () => undefined) };
    this.#findAssignments = findAssignments;
    this.#first = findAssignments === undefined ? this.#frameWith(undefined) : this.#openFrame();
  }

  /** The root module, with only those values known that are the same in every run. */
  get common(): Frame {
    return this.#findAssignments === undefined ? this.#first : this.#unknownFrame(this.#base.config.root);
  }

  /** The answers of every instance of a site, in every run. */
  answers<Answer>(site: Site, tree: ModuleTree, question: Question<Answer>): Answer[] {
    const inFrames = (frames: readonly Frame[]): Answer[] =>
      frames.flatMap((frame) => namesAt(site, frame).flatMap((names) => question.ask(frame, names)));
    // Most sites do not depend on a variable, and then the instances of their module need not be listed.
    const general = inFrames([this.#unknownFrame(tree)]);
    if (general.every((answer) => question.isSettled(answer))) return general;

    const answers = inFrames(this.#first.framesOf(tree));
    if (this.#findAssignments === undefined) return answers;
    // A set visits what is added to it on the way, and a run may touch further variables.
    const runs = new Set<Assignments | undefined>([undefined]);
    const asked = new Set<string>();
    for (const assignments of runs) {
      const frame = this.#others.get(assignments) ?? this.#frameWith(assignments);
      this.#others.set(assignments, frame);
      for (const answer of inFrames(frame.framesOf(tree))) answers.push(answer);
      for (const name of this.#touched) {
        if (!asked.has(name)) for (const more of this.#findAssignments(name)) runs.add(more);
        asked.add(name);
      }
    }
    return answers;
  }

  #unknownFrame(tree: ModuleTree): Frame {
    const frame = this.#unknownFrames.get(tree) ?? unknownFrame(this.#base, tree);
    this.#unknownFrames.set(tree, frame);
    return frame;
  }

  #openFrame(): Frame {
    const variable = (declared: Variable): Value => this.#given(declared) ?? this.#unset(declared);
    const workspace = another("the workspace", stringType);
    return new Frame({ ...this.#base, workspace, variable }, this.#base.config.root);
  }

  #frameWith(assignments: Assignments | undefined): Frame {
    const { config } = this.#base;
    const variable = (declared: Variable): Value => {
      const [assigned, given] = [assignments?.get(declared.name), this.#given(declared)];
      if (assigned !== undefined) return converted(declared, assigned);
      return given ?? (declared.default === undefined ? this.#unset(declared) : converted(declared, undefined));
    };
    return new Frame({ ...this.#base, workspace: stringValue(config.workspace), variable }, config.root);
  }

  #given(variable: Variable): Value | undefined {
    this.#touched.add(variable.name);
    const given = this.#base.config.inputs.valueOf(variable);
    return given && (hasErrors(given.diagnostics) ? another(`var.${variable.name}`) : converted(variable, given.value));
  }

  #unset({ name, default: fallback }: Variable): Value {
    const hasExample = fallback !== undefined || (this.#findAssignments?.(name).length ?? 0) > 0;
    return hasExample ? another(`var.${name}`) : unlimited(`var.${name}`, "is not set");
  }
}
