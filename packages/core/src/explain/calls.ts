import type { CallExpression, Expression } from "@tfwalk/hcl/syntax/ast";
import { isMapping, isSequence, type Value } from "@tfwalk/hcl/values/value";
import { decisiveValue, keyOf, valueOf, type Frame } from "./frame";
import { EVERY, isKey, KEYS, type Path } from "./path";

/** An argument, and the part of it that is used. */
export type Use = readonly [argument: Expression | undefined, path: Path];

/** Undefined where every argument counts whole. */
type Rule = (args: readonly Expression[], path: Path, frame: Frame) => readonly Use[] | undefined;

const passedOn: Rule = ([argument], path) => [[argument, path]];
const keysAlone: Rule = ([argument]) => [[argument, [KEYS]]];

/** The functions that pick or pass on parts of their arguments. */
const RULES = new Map<string, Rule>([
  ...["tomap", "tolist", "sensitive", "nonsensitive"].map((name) => [name, passedOn] as const),
  ["length", keysAlone],
  ["keys", keysAlone],
  ["values", ([map], path) => [[map, isKey(path[0]) ? [EVERY, ...path.slice(1)] : path]]],
  ["one", ([list], path) => [[list, [EVERY, ...path]]]],
  ["try", tried],
  ["coalesce", firstThat((value) => value.kind !== "null" && (value.kind !== "string" || value.value !== ""))],
  ["coalescelist", firstThat((value) => isSequence(value) && value.items.length > 0)],
  ["merge", merged],
  ["concat", concatenated],
  ["lookup", lookedUp],
  ["element", element],
]);

export function functionName({ name }: CallExpression): string {
  return name.replace(/^core::/, "");
}

export function usesOfCall(call: CallExpression, path: Path, frame: Frame): readonly Use[] {
  const rule = call.expandLast ? undefined : RULES.get(functionName(call));
  return rule?.(call.args, path, frame) ?? call.args.map((argument) => [argument, []]);
}

/** An argument with an unknown part may yet fail, so the search goes on past it. */
function tried(args: readonly Expression[], path: Path, frame: Frame): Use[] {
  const uses: Use[] = [];
  for (const argument of args) {
    const value = valueOf(argument, frame);
    if (value === undefined) continue;
    if (value.whollyKnown) return [...uses, [argument, path]];
    uses.push([argument, value.kind === "unknown" ? path : []]);
  }
  return uses;
}

/** The arguments before the one that is taken count too, since they are why it is. */
function firstThat(isTaken: (value: Value) => boolean): Rule {
  return (args, path, frame) => {
    const at = args.findIndex((argument) => {
      const value = decisiveValue(argument, frame);
      return value !== undefined && isTaken(value);
    });
    return args.slice(0, at < 0 ? undefined : at + 1).map((argument) => [argument, path]);
  };
}

function merged(args: readonly Expression[], path: Path, frame: Frame): Use[] {
  const [step] = path;
  if (!isKey(step)) return args.map((argument) => [argument, path]);
  const uses: Use[] = [];
  for (const argument of args.toReversed()) {
    const value = decisiveValue(argument, frame);
    if (value === undefined) uses.unshift([argument, path]);
    else if (isMapping(value) && value.entries.has(String(step))) return [[argument, path], ...uses];
  }
  return uses;
}

function concatenated(args: readonly Expression[], path: Path, frame: Frame): Use[] | undefined {
  const [step, ...rest] = path;
  if (!isKey(step)) return args.map((argument) => [argument, path]);
  let index = Number(step);
  for (const argument of args) {
    const value = decisiveValue(argument, frame);
    if (value === undefined || !isSequence(value)) return undefined;
    if (index < value.items.length) return [[argument, [index, ...rest]]];
    index -= value.items.length;
  }
  return undefined;
}

function lookedUp([map, key, fallback]: readonly Expression[], path: Path, frame: Frame): Use[] {
  const name = key && keyOf(key, frame);
  const value = map && decisiveValue(map, frame);
  if (name === undefined || value === undefined || !isMapping(value))
    return [
      [map, [name ?? EVERY, ...path]],
      [key, []],
      [fallback, path],
    ];
  if (value.entries.has(String(name)))
    return [
      [map, [String(name), ...path]],
      [key, []],
    ];
  return [
    [map, [KEYS]],
    [key, []],
    [fallback, path],
  ];
}

function element([list, index]: readonly Expression[], path: Path, frame: Frame): Use[] {
  const at = index && keyOf(index, frame);
  const value = list && decisiveValue(list, frame);
  const length = value !== undefined && isSequence(value) ? value.items.length : 0;
  const step = at === undefined || length === 0 ? EVERY : ((Number(at) % length) + length) % length;
  return [
    [list, [step, ...path]],
    [index, []],
  ];
}
