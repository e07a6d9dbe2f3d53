import type {
  AccessExpression,
  BinaryExpression,
  Body,
  CallExpression,
  Expression,
  ForDirective,
  ForExpression,
  ObjectExpression,
  Step,
  TemplatePart,
  Traversal,
} from "@tfwalk/hcl/syntax/ast";
import { dynamicType } from "@tfwalk/hcl/values/type";
import {
  isMapping,
  isSequence,
  numberValue,
  objectValue,
  stringValue,
  unknownValue,
  type Value,
} from "@tfwalk/hcl/values/value";
import { functionName, usesOfCall } from "./calls";
import { decisiveValue, keyOf, valueOf, withBinding, type Follow, type Frame } from "./frame";
import { EVERY, isKey, KEYS, type Path, type PathStep } from "./path";

const READS_FILES = /^(file|templatefile$)/;

/** Tells the frame's reader what decides the part of an expression at `path`, and nothing else. */
export function follow(expression: TemplatePart, path: Path, frame: Frame): void {
  frame.reader.spend();
  const all = (parts: readonly TemplatePart[], inner: Path = []): void => {
    for (const part of parts) follow(part, inner, frame);
  };
  switch (expression.kind) {
    case "traversal": {
      followTraversal(expression, path, frame);
      return;
    }
    case "access": {
      follow(expression.source, pathThrough(expression.steps, path, frame, expression), frame);
      return;
    }
    case "call": {
      followCall(expression, path, frame);
      return;
    }
    case "parentheses": {
      follow(expression.inner, path, frame);
      return;
    }
    case "template": {
      all(expression.parts, expression.unwrap ? path : []);
      return;
    }
    case "unary": {
      follow(expression.operand, [], frame);
      return;
    }
    case "binary": {
      all(decidingOperands(expression, frame));
      return;
    }
    case "conditional":
    case "if-directive": {
      all([expression.condition]);
      const holds = truthOf(expression.condition, frame);
      all([holds === false ? [] : expression.whenTrue, holds === true ? [] : expression.whenFalse].flat(), path);
      return;
    }
    case "tuple": {
      const [step, ...rest] = path;
      if (step === KEYS) return;
      all(isKey(step) ? expression.items.slice(Number(step), Number(step) + 1) : expression.items, rest);
      return;
    }
    case "object": {
      followObject(expression, path, frame);
      return;
    }
    case "for": {
      followFor(expression, path, frame);
      return;
    }
    case "for-directive":
      follow(expression.collection, [KEYS], frame);
      for (const element of elementsOf(expression.collection, frame))
        for (const part of expression.body) follow(part, [], loopFrame(expression, element, EVERY, frame));
      return;
    case "string":
    case "number":
    case "bool":
    case "null":
    case "invalid":
      return;
  }
}

/** Follows the argument or the nested blocks that `path` starts with, or else all of them. */
export function followBody({ attributes, blocks }: Body, [step, ...rest]: Path, frame: Frame): void {
  const isWanted = (name: string | undefined): boolean => !isKey(step) || name === step;
  for (const { name, expression } of attributes) if (isWanted(name)) follow(expression, rest, frame);
  // The step after a block's type is an index, unless its provider allows only one such block.
  const inside = typeof rest[0] === "string" ? rest : rest.slice(1);
  for (const { type, labels, body } of blocks) {
    if (type !== "dynamic" && isWanted(type)) followBody(body, inside, frame);
    if (type === "dynamic" && isWanted(labels[0])) followDynamic(labels[0], body, inside, frame);
  }
}

/** For `each`, and for the iterator of a `dynamic` block. */
export function iteratorFollower(collection: Expression, key: PathStep, frame: Frame): Follow {
  return ([member, ...rest]) => {
    follow(collection, member === "key" ? [KEYS] : [key, ...rest], frame);
  };
}

function followDynamic(type: string | undefined, { attributes, blocks }: Body, path: Path, frame: Frame): void {
  const argument = (name: string): Expression | undefined => attributes.find((each) => each.name === name)?.expression;
  const [collection, iterator] = [argument("for_each"), argument("iterator")];
  if (collection === undefined) return;
  follow(collection, [KEYS], frame);
  const name = iterator?.kind === "traversal" ? iterator.name : type;
  for (const { key, value } of elementsOf(collection, frame)) {
    const pair = objectValue(new Map(Object.entries({ key, value })));
    const inner = withBinding(frame, name, pair, iteratorFollower(collection, EVERY, frame));
    for (const { body } of blocks) followBody(body, path, inner);
  }
}

function followTraversal(traversal: Traversal, path: Path, frame: Frame): void {
  const whole = pathThrough(traversal.steps, path, frame);
  const bound = frame.bindings.get(traversal.name);
  if (bound === undefined) frame.reader.reference(traversal, whole, frame);
  else bound(whole);
}

/** The path into what `steps` start from. Their computed keys are followed on the way. */
function pathThrough(steps: readonly Step[], path: Path, frame: Frame, access?: AccessExpression): Path {
  return steps.reduceRight<Path>((inner, step, at) => {
    if (step.kind === "attribute") return [step.name, ...inner];
    if (step.kind === "index") {
      follow(step.key, [], frame);
      return [keyOf(step.key, frame) ?? EVERY, ...inner];
    }
    const [element = EVERY, ...rest] = inner;
    if (element === KEYS) return inner;
    const source = access && valueOf({ ...access, steps: steps.slice(0, at) }, frame);
    const each = pathThrough(step.each, rest, frame);
    return source !== undefined && isLone(source) ? each : [element, ...each];
  }, path);
}

/** A splat takes such a value as a list of one. */
function isLone(value: Value): boolean {
  return value.kind === "unknown" ? value.refinements.attributes !== undefined : !isSequence(value);
}

function followCall(call: CallExpression, path: Path, frame: Frame): void {
  const name = functionName(call);
  const inner = name === "sensitive" ? { ...frame, isHidden: true } : frame;
  for (const [argument, part] of usesOfCall(call, path, frame))
    if (argument !== undefined) follow(argument, part, inner);
  const value = valueOf(call, frame);
  if (value === undefined) return;
  const isSource = value.whollyKnown
    ? READS_FILES.test(name)
    : call.args.every((argument) => valueOf(argument, frame)?.whollyKnown === true);
  if (isSource) frame.reader.call(call, value, frame);
}

function truthOf(condition: Expression, frame: Frame): boolean | undefined {
  const text = keyOf(condition, frame);
  return text === undefined ? undefined : text === "true";
}

/** One false operand decides `&&`, and one true operand decides `||`. */
function decidingOperands({ first, rest }: BinaryExpression, frame: Frame): Expression[] {
  const operands = [first, ...rest.map(({ operand }) => operand)];
  const operator = rest[0]?.operator;
  if (operator !== "&&" && operator !== "||") return operands;
  const deciding = operands.find((operand) => truthOf(operand, frame) === (operator === "||"));
  return deciding === undefined ? operands : [deciding];
}

function followObject({ items }: ObjectExpression, [step, ...rest]: Path, frame: Frame): void {
  const keys = isKey(step) ? items.map(({ key }) => keyOf(key, frame)?.toString()) : [];
  const last = isKey(step) ? keys.lastIndexOf(String(step)) : -1;
  for (const [at, { key, value }] of items.entries()) {
    if (at < last || (at > last && keys[at] !== undefined)) continue;
    follow(key, [], frame);
    if (step !== KEYS) follow(value, rest, frame);
  }
}

interface Element {
  /** Where it is in its collection. */
  readonly step: PathStep;
  readonly key: Value;
  readonly value: Value;
}

/** One stand-in where the elements are unknown or secret. */
function elementsOf(collection: Expression, frame: Frame): Element[] {
  const known = decisiveValue(collection, frame);
  if (known !== undefined && isMapping(known))
    return Array.from(known.entries, ([key, value]) => ({ step: key, key: stringValue(key), value }));
  if (known?.kind === "set") return known.items.map((value) => ({ step: EVERY, key: value, value }));
  if (known !== undefined && isSequence(known))
    return known.items.map((value, at) => ({ step: at, key: numberValue(at), value }));
  const unknown = unknownValue(dynamicType, valueOf(collection, frame)?.origin);
  return [{ step: EVERY, key: unknown, value: unknown }];
}

function loopFrame(loop: ForExpression | ForDirective, { key, value }: Element, step: PathStep, frame: Frame): Frame {
  const { collection, keyName, valueName } = loop;
  const withKey = withBinding(frame, keyName, key, () => follow(collection, [KEYS], frame));
  return withBinding(withKey, valueName, value, (path) => follow(collection, [step, ...path], frame));
}

function followFor(loop: ForExpression, [step, ...rest]: Path, frame: Frame): void {
  const { collection, condition, key } = loop;
  const elements = elementsOf(collection, frame);
  const chosen = isKey(step) ? elementsGiving(step, loop, elements, frame) : undefined;
  follow(collection, [KEYS], frame);
  for (const element of chosen ?? elements) {
    const inner = loopFrame(loop, element, chosen === undefined ? EVERY : element.step, frame);
    if (condition !== undefined) follow(condition, [], inner);
    if (condition !== undefined && truthOf(condition, inner) === false) continue;
    if (key !== undefined) follow(key, [], inner);
    if (step !== KEYS) follow(loop.value, loop.group ? rest.slice(1) : rest, inner);
  }
}

/** The elements that give the result's part at `wanted`. Undefined where that cannot be told. */
function elementsGiving(
  wanted: string | number,
  loop: ForExpression,
  elements: readonly Element[],
  frame: Frame,
): Element[] | undefined {
  const chosen: Element[] = [];
  let index = 0;
  for (const element of elements) {
    frame.reader.spend();
    const inner = loopFrame(loop, element, element.step, frame);
    const isKept = loop.condition === undefined || truthOf(loop.condition, inner);
    if (isKept === false) continue;
    const key = loop.key === undefined ? index++ : keyOf(loop.key, inner);
    if (isKept === undefined || key === undefined || element.key.kind === "unknown") return undefined;
    if (String(key) === String(wanted)) chosen.push(element);
  }
  return chosen;
}
