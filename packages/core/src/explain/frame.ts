import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { CallExpression, Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { SECRET } from "@tfwalk/hcl/values/marks";
import type { Value } from "@tfwalk/hcl/values/value";
import type { InstanceScope } from "../evaluation/instance-scope";
import type { Path } from "./path";

/** Follows a part of some value to where it comes from. */
export type Follow = (path: Path) => void;

/** Is told what an expression reads. */
export interface Reader {
  readonly showSensitive: boolean;
  /** Counts one unit of work, and throws a Refusal after too many. */
  spend(): void;
  /** `path` starts at the traversal's first step. */
  reference(traversal: Traversal, path: Path, frame: Frame): void;
  /** For a call that reads a file, or is unknown although its arguments are not. */
  call(call: CallExpression, value: Value, frame: Frame): void;
}

/** Where an expression is being followed. */
export interface Frame {
  readonly scope: InstanceScope;
  readonly reader: Reader;
  /** The variables of the loops around it, and `each` and `count`. */
  readonly bindings: ReadonlyMap<string, Follow>;
  /** It makes up a secret, so the values that it reads are hidden too. */
  readonly isHidden: boolean;
}

/** Undefined after an error. */
export function valueOf(expression: Expression, { scope }: Frame): Value | undefined {
  const { value, diagnostics } = scope.evaluate(expression);
  return hasErrors(diagnostics) ? undefined : value;
}

/** A value that may choose what is followed. A secret may not, since the choice would give it away. */
export function decisiveValue(expression: Expression, frame: Frame): Value | undefined {
  const value = valueOf(expression, frame);
  const isLiteral = expression.kind === "string" || expression.kind === "number";
  const isSecret = ((value?.marks ?? 0) & SECRET) !== 0 || (frame.isHidden && !isLiteral);
  return value?.kind === "unknown" || (isSecret && !frame.reader.showSensitive) ? undefined : value;
}

export function keyOf(expression: Expression, frame: Frame): string | number | undefined {
  const value = decisiveValue(expression, frame);
  if (value?.kind === "bool") return String(value.value);
  if (value?.kind === "string") return value.value;
  return value?.kind === "number" && typeof value.value === "number" ? value.value : undefined;
}

export function withBinding(frame: Frame, name: string | undefined, value: Value, follow: Follow): Frame {
  if (name === undefined) return frame;
  const iterators = new Map(frame.scope.names.iterators).set(name, value);
  return { ...frame, scope: frame.scope.with({ iterators }), bindings: new Map(frame.bindings).set(name, follow) };
}
