import { resolve } from "node:path";
import type { Config, ModuleTree } from "@tfwalk/core/config/model";
import { SourceFile, type Range } from "@tfwalk/hcl/diagnostics/range";
import { lazy } from "@tfwalk/hcl/lazy";
import type { CallExpression, Expression } from "@tfwalk/hcl/syntax/ast";
import { parseTemplate } from "@tfwalk/hcl/syntax/parser";
import { repetitionBinder, type Names } from "../evaluation/bindings";
import type { Frame } from "../evaluation/frame";
import { globPattern, isExact, patternsOf } from "../evaluation/patterns";
import type { Scenarios } from "../evaluation/scenarios";
import { namesAt, type Site } from "../evaluation/sites";
import { entriesOf } from "../evaluation/values";
import { realPathOf } from "../files/paths";
import type { Piece } from "../pieces/pieces";
import { PathMatcher, type Hit } from "./path-matcher";
import { functionNameOf, pathUsesIn, type TextSite } from "./path-uses";
import type { Survey } from "./survey";

/** A changed file that a piece uses. */
export interface FileUse extends Hit {
  readonly range: Range;
}

/** A path that a call opens. */
interface Opening {
  readonly pattern: string;
  readonly isListing: boolean;
  /** Whether its only unknown parts are those of a glob. */
  readonly isSettled: boolean;
}

const MOST_NESTED_TEMPLATES = 8;
const templates = new WeakMap<Survey, Map<string, readonly Site<CallExpression>[]>>();

/** Finds the changed files that the pieces of one configuration read. */
export class Readers {
  readonly matcher: PathMatcher;
  readonly #config: Config;
  readonly #survey: Survey;
  readonly #scenarios: Scenarios;

  constructor(config: Config, survey: Survey, scenarios: Scenarios) {
    this.matcher = new PathMatcher(config, survey);
    this.#config = config;
    this.#survey = survey;
    this.#scenarios = scenarios;
  }

  usesOf(piece: Piece, tree: ModuleTree): FileUse[] {
    const { calls, texts } = pathUsesIn(piece.syntax);
    const outermost = repetitionBinder(piece.repetitionIn(tree));
    const repeated = <Found extends Site>(site: Found): Found =>
      outermost === undefined ? site : { ...site, binders: [outermost, ...site.binders] };
    return [
      ...calls.flatMap((site) => this.#ofCall(repeated(site), tree)),
      ...(this.#survey.searchesTexts ? texts.flatMap((site) => this.#ofText(repeated(site), tree)) : []),
    ];
  }

  #ofCall(site: Site<CallExpression>, tree: ModuleTree): FileUse[] {
    const { range } = site.expression;
    const openings = this.#scenarios.answers<Opening>(site, tree, {
      ask: (frame, names) => this.#openings(site.expression, frame, names, []),
      isSettled: ({ isSettled }) => isSettled,
    });
    return [...new Map(openings.map(({ pattern, isListing }) => [pattern, isListing]))]
      .flatMap(([pattern, isListing]) => this.matcher.ofPath(pattern, isListing))
      .map((hit) => ({ ...hit, range, isEvaluated: hit.isStray !== true }));
  }

  /** A call's own file, and those that its template reads. `outer` are the templates that lead to the call. */
  #openings(call: CallExpression, frame: Frame, names: Names, outer: readonly string[]): Opening[] {
    const name = functionNameOf(call);
    const [first, second] = call.args;
    const formsOf = (expression: Expression | undefined): readonly string[] =>
      expression ? patternsOf({ expression, frame, names }) : [];
    const paths = formsOf(first);
    if (name === "fileset") {
      return paths.flatMap((folder) =>
        formsOf(second).map((glob) => ({
          pattern: `${globPattern(folder)}/${globPattern(glob)}`,
          isListing: true,
          isSettled: isExact(folder + glob),
        })),
      );
    }
    const own = paths.map((pattern) => ({ pattern, isListing: false, isSettled: isExact(pattern) }));
    // What `file` reads may be a template too, for `templatestring` or a provider to render.
    if ((name !== "templatefile" && name !== "file") || outer.length >= MOST_NESTED_TEMPLATES) return own;
    const variables = lazy(() => entriesOf(second && frame.evaluate(second, names)));
    const nested = paths
      .filter(isExact)
      .map((path) => realPathOf(this.#config.files, resolve(this.#config.directory, path)))
      .filter((path) => !outer.includes(path))
      .flatMap((path) =>
        this.#callsInTemplate(path).flatMap((site) =>
          namesAt(site, frame, variables()).flatMap((inner) =>
            this.#openings(site.expression, frame, inner, [...outer, path]),
          ),
        ),
      );
    return [...own, ...nested];
  }

  #callsInTemplate(path: string): readonly Site<CallExpression>[] {
    const { checkout } = this.#survey;
    const known = templates.get(this.#survey) ?? new Map<string, readonly Site<CallExpression>[]>();
    let calls = known.get(path);
    if (calls === undefined) {
      const source = checkout.mentions(path, /file\w*\s*\(/) ? checkout.source(path) : undefined;
      calls = source instanceof SourceFile ? pathUsesIn(parseTemplate(source, checkout.limits).expression).calls : [];
      templates.set(this.#survey, known.set(path, calls));
    }
    return calls;
  }

  /** Such as `source_dir = "../src"`, a provisioner's command, or a function library's `source`. */
  #ofText(site: TextSite, tree: ModuleTree): FileUse[] {
    const { expression, outline } = site;
    const ask = (frame: Frame, names: Names): readonly string[] => patternsOf({ expression, frame, names });
    const patterns = outline ?? this.#scenarios.answers(site, tree, { ask, isSettled: isExact });
    const module = resolve(this.#config.directory, tree.module.directory);
    return [...new Set(patterns)]
      .flatMap((pattern) => this.matcher.ofText(pattern, module))
      .map((hit) => ({ ...hit, range: expression.range }));
  }
}
