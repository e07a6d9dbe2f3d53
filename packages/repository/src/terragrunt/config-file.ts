import { dirname, join, resolve } from "node:path";
import { environmentOf } from "@tfwalk/core/config/context";
import { withoutSource } from "@tfwalk/core/config/secrets";
import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { formatPlace, type Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Environment } from "@tfwalk/hcl/environment";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Resolution, Scope } from "@tfwalk/hcl/eval/scope";
import { lazy } from "@tfwalk/hcl/lazy";
import type { Attribute, Block, Body, Expression, TemplatePart, Traversal } from "@tfwalk/hcl/syntax/ast";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { unknownFrom } from "@tfwalk/hcl/values/unknown";
import { isMapping, nullValue, objectValue, type Value } from "@tfwalk/hcl/values/value";
import { concealGivenValues } from "../checkout/literals";
import { readAssignments } from "../checkout/variable-files";
import { guardedIn, keyAt } from "../evaluation/guards";
import { Locals } from "../evaluation/locals";
import { meaningOf } from "../evaluation/meaning";
import { unlimited } from "../evaluation/unknowns";
import { entriesOf, isTrue, textOf } from "../evaluation/values";
import { kindAt } from "../files/paths";
import { readOutputs } from "./dependency";
import { findTerragruntFunction, type CallPlace } from "./functions";
import { mergeInputs, mergeSections, NO_INPUTS, type Inputs, type Section, type Strategy } from "./merge";
import type { Reading } from "./reading";
import { BLOCK_TYPES, NAMED_TYPES, NESTED_TYPES, SECTION_TYPES, unitSchema } from "./schema";
import { derived, tracedObject, type Traced } from "./traced";

interface Include {
  readonly name: string;
  readonly file: ConfigFile;
  readonly isExposed: boolean;
  readonly strategy: Strategy | "no_merge";
}

const STRATEGIES = ["shallow", "deep", "no_merge"] as const;
const VALUES_FILE = "terragrunt.values.hcl";
const MOST_NESTED_READS = 50;

/** One Terragrunt file, as one unit sees it. Each part is evaluated when it is first needed. */
export class ConfigFile implements CallPlace {
  readonly reading: Reading;
  readonly file: string;
  readonly directory: string;
  /** The file that includes this one. */
  readonly #child: ConfigFile | undefined;
  readonly #body: Body | undefined;
  readonly #localSyntax: ReadonlyMap<string, Expression>;
  readonly #locals: Locals<Traced>;
  readonly #sections = new Map<Block | Attribute, readonly Section[] | "waiting">();
  readonly #environment: Environment;
  #includes: readonly Include[] | undefined;
  #inputs: Inputs | undefined;

  constructor(reading: Reading, file: string, child?: ConfigFile) {
    this.reading = reading;
    this.file = file;
    this.directory = child?.directory ?? dirname(file);
    this.#child = child;
    this.#body = this.#parse();
    const locals = this.#blocks("locals").flatMap(({ body }) => body.attributes);
    this.#localSyntax = new Map(locals.map(({ name, expression }) => [name, expression]));
    this.#locals = new Locals(
      (name) => this.#localSyntax.get(name),
      (expression) => this.#evaluate(expression),
    );
    const { env, limits } = reading.checkout;
    this.#environment = environmentOf({ files: reading.files, directory: dirname(file), env, limits }, (gap) =>
      reading.addGap(gap),
    );
  }

  /** With those of the files that it includes. */
  inputs(): Inputs {
    return this.#merged((file) => file.#ownInputs(), mergeInputs);
  }

  /** The blocks of one type, with those of the files that it includes. */
  sections(type: string, name?: string): readonly Section[] {
    return this.#merged<readonly Section[]>(
      (file) => file.#ownSections(type, name),
      (parents, children, strategy) => {
        const clash = children.find((child) => parents.some((parent) => parent.name === child.name));
        if (type === "generate" && strategy === "shallow" && clash !== undefined) {
          const detail = `An included file has a generate block named ${clash.name} too. Rename one, or merge with the deep strategy.`;
          this.reading.diagnostics.push(error("Duplicate generate block", detail, clash.range));
        }
        return mergeSections(parents, children, strategy);
      },
    );
  }

  /** Such as `iam_role` and `terraform_binary`, with those of the files that it includes. */
  settings(): ReadonlyMap<string, Traced> {
    const ownSettings = (file: ConfigFile): Map<string, Traced> => {
      const settings = file.#body?.attributes.filter(({ name }) => name !== "inputs" && !SECTION_TYPES.includes(name));
      return new Map(settings?.map(({ name, expression }) => [name, file.#evaluate(expression)]));
    };
    return this.#merged(ownSettings, (parent, child) => new Map([...parent, ...child]));
  }

  includedFiles(): string[] {
    return this.#included().map(({ file }) => file.file);
  }

  includedFolder(name: string | undefined): string | undefined {
    if (this.#child !== undefined) return dirname(this.file);
    const includes = this.#included();
    const chosen = includes.length > 1 ? includes.find((include) => include.name === name) : includes[0];
    if (chosen === undefined && includes.length > 1)
      throw new ValueError("with several include blocks, it needs the name of one");
    return chosen && dirname(chosen.file.file);
  }

  readConfig(path: string): Traced {
    const { configs } = this.reading;
    const known = configs.get(path);
    if (known === "waiting") throw new ValueError("the files read each other in a loop");
    if (known !== undefined) return known;
    if ([...configs.values()].filter((state) => state === "waiting").length >= MOST_NESTED_READS) {
      throw new Refusal(
        "Configuration nested too deeply",
        `More than ${MOST_NESTED_READS} files read each other in a chain.`,
      );
    }
    configs.set(path, "waiting");
    const config = new ConfigFile(this.reading, path).#whole();
    configs.set(path, config);
    return config;
  }

  #parse(): Body | undefined {
    const { checkout, diagnostics, touched } = this.reading;
    touched.add(this.file);
    const parsed = checkout.parse(this.file, unitSchema);
    diagnostics.push(...parsed.diagnostics.map(withoutSource));
    if (parsed.body === undefined || hasErrors(parsed.diagnostics)) return undefined;
    concealGivenValues(parsed.body);
    for (const { type, range } of parsed.body.blocks) {
      if (BLOCK_TYPES.includes(type)) continue;
      const detail = `tfwalk does not read Terragrunt's ${type} block, so it has no effect here.${didYouMean(type, BLOCK_TYPES)}`;
      this.reading.addGap({
        kind: "terragrunt-unsupported",
        subject: `${type} at ${formatPlace(range)}`,
        detail,
        range,
      });
    }
    return parsed.body;
  }

  #blocks(type: string): Block[] {
    const outer = NESTED_TYPES.includes(type) ? this.#blocks("terraform").map(({ body }) => body) : [this.#body];
    return outer.flatMap((body) => body?.blocks.filter((block) => block.type === type) ?? []);
  }

  #attribute(wanted: string): Attribute | undefined {
    return this.#body?.attributes.find(({ name }) => name === wanted);
  }

  /** The last include is the nearest, so it is merged first. */
  #merged<Part>(own: (file: ConfigFile) => Part, merge: (parent: Part, child: Part, strategy: Strategy) => Part): Part {
    return this.#included().reduceRight(
      (child, { file, strategy }) => (strategy === "no_merge" ? child : merge(own(file), child, strategy)),
      own(this),
    );
  }

  #included(): readonly Include[] {
    if (this.#includes === undefined) {
      // The paths themselves are evaluated as if nothing were included.
      this.#includes = [];
      this.#includes = this.#blocks("include").flatMap((block) => this.#include(block));
    }
    return this.#includes;
  }

  #include(block: Block): Include | [] {
    const { name, values, range } = this.#section(block);
    const fail = (summary: string, detail: string): [] => {
      this.reading.diagnostics.push(error(summary, detail, range));
      return [];
    };

    const path = values.get("path")?.value;
    if (path?.kind !== "string") {
      // An evaluation that failed has reported why.
      if (hasErrors(this.reading.diagnostics)) return [];
      return fail(
        "Invalid include path",
        `The path of an include must be ${path?.kind === "unknown" ? "known without running anything" : "a string"}.`,
      );
    }
    const written = textOf(values.get("merge_strategy")?.value) ?? "shallow";
    const strategy = STRATEGIES.find((known) => known === written);
    if (strategy === undefined) return fail("Invalid merge strategy", `Use one of ${STRATEGIES.join(", ")}.`);
    const target = resolve(this.directory, path.value);
    if (kindAt(this.reading.files, target) === undefined) {
      return fail(
        "Included file not found",
        `There is no file ${this.reading.checkout.nameOf(target)}. Check the path.`,
      );
    }
    const file = new ConfigFile(this.reading, target, this);
    if (file.#blocks("include").length > 0) {
      return fail(
        "Nested include",
        `${this.reading.checkout.nameOf(target)} has an include of its own, which an included file cannot. Include both from here.`,
      );
    }
    return { name, strategy, file, isExposed: isTrue(values.get("expose")?.value) };
  }

  #section({ type, labels: [name = ""], body, range }: Block): Section {
    return {
      type,
      name,
      range,
      values: new Map(body.attributes.map((each) => [each.name, this.#evaluate(each.expression)])),
    };
  }

  #ownSections(type: string, name?: string): readonly Section[] {
    const blocks = this.#blocks(type).filter(({ labels }) => name === undefined || labels[0] === name);
    return [...blocks, ...[this.#attribute(type)].filter((attribute) => attribute !== undefined)].flatMap((syntax) => {
      const known = this.#sections.get(syntax);
      if (known === "waiting") {
        this.reading.diagnostics.push(
          error("Circular reference", `This ${type} block depends on itself. Break the loop.`, syntax.range),
        );
        return [];
      }
      if (known !== undefined) return known;
      this.#sections.set(syntax, "waiting");
      const sections =
        "type" in syntax ? [this.#section(syntax)] : sectionsOf(type, this.#evaluate(syntax.expression), syntax.range);
      this.#sections.set(syntax, sections);
      return sections;
    });
  }

  #ownInputs(): Inputs {
    if (this.#inputs === undefined) {
      const expression = this.#attribute("inputs")?.expression;
      // Inputs that read themselves through an exposed include find none.
      this.#inputs = NO_INPUTS;
      if (expression !== undefined) this.#inputs = this.#inputsOf(expression);
    }
    return this.#inputs;
  }

  /** An object and a `merge` are taken apart, so that each input has its own line and an unknown spoils few. */
  #inputsOf(expression: Expression): Inputs {
    if (expression.kind === "call" && expression.name === "merge" && !expression.expandLast) {
      return expression.args.reduce((all, next) => mergeInputs(all, this.#inputsOf(next), "shallow"), NO_INPUTS);
    }
    if (expression.kind === "object" && expression.items.every(({ key }) => key.kind === "string")) {
      const entries = expression.items.map(
        ({ key, value }) => [key.kind === "string" ? key.value : "", this.#evaluate(value)] as const,
      );
      return { values: new Map(entries), rest: undefined };
    }
    const all = this.#evaluate(expression);
    if (all.value.kind === "unknown")
      return { values: new Map(), rest: derived(unknownFrom(dynamicType, [all.value]), [all]) };
    if (!isMapping(all.value) && all.value.kind !== "null") {
      this.reading.diagnostics.push(error("Invalid inputs", "inputs must be a map or an object.", expression.range));
    }
    return { values: mapEntries(entriesOf(all.value), (value) => derived(value, [all])), rest: undefined };
  }

  #evaluate(expression: Expression): Traced {
    const { reading } = this;
    const guarded = lazy(() => guardedIn(expression));
    const scope: Scope = {
      environment: this.#environment,
      resolve: (use) => this.#resolve(use, guarded),
      findFunction: (call) => findTerragruntFunction(call, this),
    };
    const traced = reading.traced(expression.range, () => {
      reading.trace.note(() => meaningOf(expression));
      const { value, diagnostics } = evaluate(expression, scope);
      reading.diagnostics.push(...diagnostics);
      return value;
    });
    if (traced.value.kind !== "unknown") return traced;
    const alternatives = (): readonly Value[] => this.#alternatives(expression, scope);
    if (expression.kind !== "template") return { ...traced, alternatives };
    const valueOf = (part: TemplatePart): Value | undefined => {
      const { value } = evaluate({ ...expression, parts: [part], unwrap: false }, scope);
      return value.whollyKnown || !part.kind.endsWith("-directive") ? value : undefined;
    };
    return { ...traced, alternatives, templateParts: () => expression.parts.map(valueOf) };
  }

  #alternatives(expression: Expression, scope: Scope): readonly Value[] {
    const { value } = evaluate(expression, scope);
    if (value.kind !== "unknown") return [value];
    const [only] = expression.kind === "template" && expression.unwrap ? expression.parts : [];
    const inner = expression.kind === "parentheses" ? expression.inner : only;
    if (inner !== undefined && inner.kind !== "if-directive" && inner.kind !== "for-directive")
      return this.#alternatives(inner, scope);
    if (expression.kind === "conditional")
      return [expression.whenTrue, expression.whenFalse].flatMap((arm) => this.#alternatives(arm, scope));
    const isLocal = expression.kind === "traversal" && expression.name === "local" && expression.steps.length === 1;
    const local = isLocal ? this.#locals.get(keyAt(expression, 0) ?? "") : undefined;
    return (typeof local === "object" ? local.alternatives?.() : undefined) ?? [value];
  }

  #resolve(use: Traversal, guarded: () => ReadonlySet<Traversal>): Resolution | Diagnostic {
    const name = keyAt(use, 0);
    switch (use.name) {
      case "local": {
        const local = name === undefined ? this.#member("locals") : this.#locals.get(name);
        if (local === "waiting")
          return error("Circular reference", `local.${name ?? ""} depends on itself. Break the loop.`, use.range);
        return this.#follow(use, name === undefined ? 0 : 1, local, this.#localSyntax.keys());
      }
      case "include":
        return this.#resolveInclude(use);
      case "dependency":
        return this.#resolveDependency(use, guarded().has(use));
      case "feature": {
        const flags = (this.#child ?? this)
          .sections("feature", name)
          .map(
            ({ name, values }) =>
              [name, tracedObject(new Map([["value", values.get("default") ?? derived(nullValue(), [])]]))] as const,
          );
        return this.#follow(use, 0, tracedObject(new Map(flags)), []);
      }
      case "values":
        return this.#follow(use, 0, this.#stackValues(use.range), []);
      default:
        return error(
          "Unknown variable",
          `A Terragrunt file has local, include, dependency, feature and values, but not ${use.name}.`,
          use.range,
        );
    }
  }

  /** Reads as far into `source` as the steps go, so that a known part does not depend on the unknown rest. */
  #follow(use: Traversal, start: number, source: Traced | undefined, names: Iterable<string>): Resolution | Diagnostic {
    if (source === undefined) {
      const name = keyAt(use, start - 1) ?? "";
      return error(
        "Unsupported attribute",
        `${use.name} has nothing named ${name} here.${didYouMean(name, names)}`,
        use.range,
      );
    }
    let [value, consumed] = [source.value, start];
    for (let key = keyAt(use, consumed); key !== undefined; key = keyAt(use, ++consumed)) {
      const part = entriesOf(value).get(key);
      if (part === undefined) break;
      value = withMarks(part, value.marks);
    }
    this.reading.trace.take(source, value);
    return { value, consumed };
  }

  #resolveInclude(use: Traversal): Resolution | Diagnostic {
    const exposed = this.#included().filter(({ isExposed }) => isExposed);
    const bare = exposed.length === 1 && exposed[0]?.name === "" ? exposed[0] : undefined;
    const include = bare ?? exposed.find(({ name }) => name === keyAt(use, 0));
    if (include === undefined) {
      const detail = "No include block of this name is exposed. Set expose = true in it.";
      return hasErrors(this.reading.diagnostics)
        ? { value: unlimited("include", "failed"), consumed: use.steps.length }
        : error("Unknown variable", detail, use.range);
    }
    const start = bare === undefined ? 1 : 0;
    const member = keyAt(use, start);
    if (member === undefined) return this.#follow(use, start, include.file.#whole(), []);
    return this.#follow(use, start + 1, include.file.#member(member), ["locals", "inputs", ...SECTION_TYPES]);
  }

  #resolveDependency(use: Traversal, isGuarded: boolean): Resolution | Diagnostic {
    const name = keyAt(use, 0);
    // The unit and the files that it includes see each other's dependencies.
    const [shared, own] = [this.#child ?? this, this].map((file) => file.sections("dependency", name));
    const sections = shared?.length ? shared : (own ?? []);
    const [section] = sections;
    if (name === undefined) return this.#follow(use, 0, this.#dependencies(sections), []);
    if (section === undefined)
      return this.#follow(
        use,
        1,
        undefined,
        this.sections("dependency").map((each) => each.name),
      );
    if (keyAt(use, 1) !== "outputs") return this.#follow(use, 0, this.#dependencies(sections), []);
    const place = { reading: this.reading, directory: this.directory, range: use.range, isGuarded };
    return { value: readOutputs(section, keyAt(use, 2), place), consumed: 2 };
  }

  #dependencies(sections: readonly Section[]): Traced {
    const { reading, directory } = this;
    const whole = (section: Section): Traced => {
      const { range } = section;
      const outputs = reading.traced(range, () =>
        readOutputs(section, undefined, { reading, directory, range, isGuarded: true }),
      );
      return tracedObject(new Map([...section.values, ["outputs", outputs]]));
    };
    return tracedObject(new Map(sections.map((section) => [section.name, whole(section)])));
  }

  #stackValues(range: Range): Traced {
    const path = join(this.directory, VALUES_FILE);
    return this.reading.traced(range, () =>
      kindAt(this.reading.files, path) === undefined
        ? this.reading.unknown(
            "terragrunt-stack",
            "values",
            "comes from a stack, which tfwalk does not read",
            range,
            dynamicType,
          )
        : objectValue(readAssignments(this.reading.checkout, path)),
    );
  }

  /** A part of the object that `include` and `read_terragrunt_config` give for this file. */
  #member(name: string): Traced | undefined {
    if (name === "locals") {
      const locals = [...this.#localSyntax.keys()].map((key) => [key, this.#locals.get(key)] as const);
      return tracedObject(
        new Map(locals.flatMap(([key, local]) => (typeof local === "object" ? [[key, local] as const] : []))),
      );
    }
    if (name === "inputs") {
      const { values, rest } = this.inputs();
      return rest === undefined ? tracedObject(values) : derived(rest.value, [tracedObject(values), rest]);
    }
    if (name === "dependency") return this.#dependencies(this.sections(name));
    if (!SECTION_TYPES.includes(name)) return this.settings().get(name);
    const objects = new Map(
      this.sections(name).map((section) => [section.name, tracedObject(section.values, section.range)]),
    );
    return NAMED_TYPES.includes(name) ? tracedObject(objects) : objects.get("");
  }

  #whole(): Traced {
    const names = ["locals", "inputs", ...SECTION_TYPES.filter((type) => !NESTED_TYPES.includes(type))];
    const members = names.flatMap((name) => {
      const member = this.#member(name);
      return member === undefined ? [] : [[name, member] as const];
    });
    return tracedObject(new Map([...this.settings(), ...members]));
  }
}

/** `remote_state` and `generate` may be arguments too, as when they are taken from another file. */
function sectionsOf(type: string, all: Traced, range: Range): Section[] {
  const objects =
    NAMED_TYPES.includes(type) && all.value.kind !== "unknown" ? [...entriesOf(all.value)] : [["", all.value] as const];
  return objects.map(([name, object]) => {
    const entries =
      object.kind === "unknown"
        ? new Map(["path", "backend", "config"].map((key) => [key, object]))
        : entriesOf(object);
    return { type, name, range, values: mapEntries(entries, (value) => derived(value, [all])) };
  });
}
