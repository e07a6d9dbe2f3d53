import type { ModuleTree, Resource } from "@tfwalk/core/config/model";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Expression, Step, TemplatePart } from "@tfwalk/hcl/syntax/ast";
import { walk, type Syntax } from "@tfwalk/hcl/syntax/walk";
import type { Target } from "../pieces/cause";
import { piecesIn } from "../pieces/pieces";

/** A place that reads the outputs of another deployment. */
export interface OutputRead {
  /** Undefined where all the outputs are used. */
  readonly output: string | undefined;
  /** Nothing fails if the output is missing, or the place may never be evaluated. */
  readonly isOptional: boolean;
  /** What the place feeds. */
  readonly targets: readonly Target[];
  readonly range: Range;
}

/** The names along an expression such as `data.a.b[0].c`. A key that is not a literal string is undefined. */
type Path = readonly (string | undefined)[];

/** The attributes of `terraform_remote_state` and `tfe_outputs` that hold the outputs. */
const HOLDERS = new Set(["outputs", "values", "nonsensitive_values"]);

/** Where a module reads the outputs that one of its data sources fetches. A local that only renames it is followed. */
export function outputReads(source: Resource, tree: ModuleTree): OutputRead[] {
  const { address, repetition } = source;
  const start = ["data", address.type, address.name];
  const holderAt = start.length + (repetition === undefined || repetition.kind === "enabled" ? 0 : 1);
  const aliases = new Map<string, Path>();
  /** The variables of the loops over its instances that are being visited. */
  const elements = new Map<string, Path>();
  const expand = (expression: TemplatePart): Path | undefined => {
    const written = pathOf(expression);
    const isLocal = written?.[0] === "local";
    const alias = isLocal ? aliases.get(written[1] ?? "") : elements.get(written?.[0] ?? "");
    const path = alias === undefined ? written : [...alias, ...(written?.slice(isLocal ? 2 : 1) ?? [])];
    return start.every((name, index) => path?.[index] === name) ? path : undefined;
  };
  for (const {
    name,
    value: { expression },
  } of tree.module.locals.values()) {
    const path = expand(expression);
    if (path !== undefined && path.length <= holderAt + 1) aliases.set(name, path);
  }

  const reads: OutputRead[] = [];
  for (const piece of piecesIn(tree.module)) {
    const mayBeOff = (repetition ?? piece.repetitionIn(tree) ?? tree.caller?.call.repetition) !== undefined;
    const note = (path: Path, range: Range, isGuarded: boolean): void => {
      if (path.length > holderAt && !HOLDERS.has(path[holderAt] ?? "outputs")) return;
      reads.push({
        output: path[holderAt + 1],
        isOptional: isGuarded || mayBeOff,
        targets: piece.targetsIn(tree),
        range,
      });
    };
    const visit = (syntax: Syntax, isGuarded: boolean): void =>
      walk(syntax, {
        attribute: ({ name }) => name !== "depends_on",
        expression(part) {
          const looped = part.kind === "for" ? expand(part.collection) : undefined;
          if (part.kind === "for" && looped?.length === holderAt - 1) {
            elements.set(part.valueName, [...looped, undefined]);
            for (const inner of [part.key, part.value, part.condition])
              if (inner !== undefined) visit(inner, isGuarded);
            elements.delete(part.valueName);
            return false;
          }
          const path = expand(part) ?? lookUpIn(part, expand);
          if (path !== undefined) note(path, part.range, isGuarded || part.kind === "call");
          const isGuard =
            !isGuarded && (part.kind === "conditional" || (part.kind === "call" && /^(try|can)$/.test(part.name)));
          if (path !== undefined) for (const inner of operandsOf(part)) visit(inner, isGuarded);
          else if (isGuard) visit(part, true);
          return path === undefined && !isGuard;
        },
      });
    const isAlias = piece.name.startsWith("local.") && aliases.has(piece.name.slice("local.".length));
    if (!isAlias) visit(piece.syntax, false);
  }
  return reads;
}

function pathOf(expression: TemplatePart): Path | undefined {
  if (expression.kind === "traversal") return [expression.name, ...namesOf(expression.steps)];
  const start = expression.kind === "access" ? pathOf(expression.source) : undefined;
  return start && expression.kind === "access" ? [...start, ...namesOf(expression.steps)] : undefined;
}

function namesOf(steps: readonly Step[]): Path {
  return steps.flatMap((step) => {
    if (step.kind === "splat") return [undefined, ...namesOf(step.each)];
    return step.kind === "attribute" ? step.name : step.key.kind === "string" ? step.key.value : [undefined];
  });
}

function lookUpIn(call: TemplatePart, expand: (expression: Expression) => Path | undefined): Path | undefined {
  const [map, key] = call.kind === "call" && call.name === "lookup" ? call.args : [];
  const path = map && key?.kind === "string" ? expand(map) : undefined;
  return path && key?.kind === "string" ? [...path, key.value] : undefined;
}

/** The keys and defaults inside a use, which may read outputs too. */
function operandsOf(use: TemplatePart): readonly Expression[] {
  if (use.kind === "call") return use.args.slice(1);
  return use.kind === "access" ? use.steps.flatMap((step) => (step.kind === "index" ? step.key : [])) : [];
}
