import { hasErrors, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { builtinNames } from "@tfwalk/hcl/functions/table";
import { restartClock } from "@tfwalk/hcl/run-clock";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { parseExpression } from "@tfwalk/hcl/syntax/parser";
import { isMissedOffline } from "@tfwalk/hcl/values/origin";
import type { InstanceScope } from "../evaluation/instance-scope";
import { Interrupted } from "../evaluation/passes";
import { describeOrigin } from "../evaluation/unknowns";
import type { ValueSource } from "../explain/explanation";
import type { RootSettings } from "../explain/variable-sources";
import type { ProviderFunctionTracker, TrackedCall } from "../graph/function-tracker";
import type { ValueResult } from "../nodes/node-context";
import { scan } from "../references/scan";
import { reportEvaluation } from "../reports/evaluation";
import { checkOutputs, withOutputs } from "./console-outputs";
import type { Walk } from "./walk";

type Answer = ValueResult & { readonly gaps: readonly Gap[] };

interface Setting extends RootSettings {
  readonly tracker: ProviderFunctionTracker;
  readonly offers: readonly TrackedCall[];
  readonly showSensitive: boolean;
  /** Finds what OpenTofu rejects before it evaluates. */
  check(expression: Expression): readonly Diagnostic[];
}

const FILENAME = "<expression>";
const CONTEXT_NAMES = ["path.module", "path.root", "path.cwd", "terraform.workspace"];

/** Answers expressions in one module instance, after the walk. */
export class Console {
  readonly #walk: Walk;
  readonly #scope: InstanceScope;
  readonly #setting: Setting;
  #previous: Promise<unknown> = Promise.resolve();

  constructor(walk: Walk, scope: InstanceScope, setting: Setting) {
    this.#walk = walk;
    this.#scope = withOutputs(scope.with({ adHoc: true }));
    this.#setting = setting;
  }

  evaluate(text: string): Promise<Answer> {
    return this.#inTurn(() => this.#answer(text));
  }

  explain(text: string): Promise<Answer & { readonly sources: readonly ValueSource[] }> {
    return this.#inTurn(async () => {
      const { explainExpression } = await import("../explain/explanation");
      let sources: readonly ValueSource[] = [];
      const answer = await this.#answer(text, (expression) => {
        sources = explainExpression(expression, this.#scope, this.#setting, this.#setting.showSensitive);
      });
      return { ...answer, sources: answer.value === undefined ? [] : sources };
    });
  }

  names(): string[] {
    const { module, children } = this.#scope.instance.tree;
    const prefixed = (prefix: string, names: Iterable<string>): string[] => Array.from(names, (name) => prefix + name);
    const functions = [
      ...builtinNames(),
      "type",
      ...this.#walk.functions([], this.#setting.offers).map(({ name }) => name),
    ];
    return [
      ...prefixed("var.", module.variables.keys()),
      ...prefixed("local.", module.locals.keys()),
      ...prefixed("output.", module.outputs.keys()),
      ...module.resources.keys(),
      ...[...children].flatMap(([name, child]) => [
        `module.${name}`,
        ...prefixed(`module.${name}.`, child.module.outputs.keys()),
      ]),
      ...CONTEXT_NAMES,
      ...functions.map((name) => `${name}(`),
    ].sort();
  }

  /** One at a time, so that each answer has only its own gaps. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#previous.then(work);
    this.#previous = result.catch(() => undefined);
    return result;
  }

  /** `trace` is a further pass over an expression that has a value. */
  async #answer(text: string, trace?: (expression: Expression) => void): Promise<Answer> {
    restartClock();
    const { notes, passes, cancellation } = this.#walk.parts;
    const { expression, diagnostics: ofSyntax } = parseExpression(
      new SourceFile(FILENAME, text),
      this.#scope.environment.limits,
    );
    const rejected = hasErrors(ofSyntax)
      ? ofSyntax
      : checkOutputs(expression, this.#scope, this.#setting.check(expression));
    if (hasErrors(rejected)) return { value: undefined, diagnostics: rejected, gaps: [] };

    const mark = notes.mark();
    try {
      const opened = await this.#openProviders(expression);
      if (hasErrors(opened)) return { value: undefined, diagnostics: opened, gaps: [] };
      const evaluation = await passes.run(() => this.#scope.evaluate(expression));
      const { value, diagnostics } = reportEvaluation(evaluation, this.#setting.showSensitive);
      const origin = value?.unknownFrom && evaluation.value.origin;
      if (isMissedOffline(origin)) {
        notes.addGapFrom(origin, {
          kind: "unknown-output",
          subject: FILENAME,
          detail: `It depends on ${describeOrigin(origin)}.`,
        });
      }
      const warnings = notes.warnings().filter(({ range }) => range?.source === expression.range.source);
      const gaps = notes.gaps(mark);
      if (trace !== undefined && value !== undefined) await passes.run(() => trace(expression));
      return { value, diagnostics: [...opened, ...warnings, ...diagnostics], gaps };
    } catch (thrown) {
      if (thrown instanceof Refusal) return { value: undefined, diagnostics: [thrown.at(expression.range)], gaps: [] };
      if (!(thrown instanceof Interrupted) || cancellation.stop === undefined) throw thrown;
      return { value: undefined, diagnostics: [cancellation.stop.diagnostic], gaps: [] };
    } finally {
      notes.rollBack(mark);
    }
  }

  /** A plugin that no file calls starts only when a line does. */
  async #openProviders(expression: Expression): Promise<Diagnostic[]> {
    const diagnostics: Diagnostic[] = [];
    for (const { subject } of scan(expression).references) {
      if (subject.kind !== "function" || subject.function.kind !== "provider") continue;
      const binding = this.#setting.tracker.find(this.#scope.instance.tree.path, subject.function);
      if (binding !== undefined) diagnostics.push(...(await this.#walk.parts.providers.open(binding.node)));
    }
    return diagnostics;
  }
}
