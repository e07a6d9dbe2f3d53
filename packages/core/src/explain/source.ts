import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import type { Value } from "@tfwalk/hcl/values/value";
import type { InstanceScope } from "../evaluation/instance-scope";
import type { Frame } from "./frame";
import { isKey, type Path } from "./path";

export type SourceKind =
  "expression" | "variable" | "local" | "output" | "resource" | "data" | "module" | "function" | "context";

/** A part of a block that a mock could stand in for. */
interface Mockable {
  /** The block's address, without keys. */
  readonly target: string;
  /** From one instance. */
  readonly path: Path;
  /** The value of a resource's instance, or of the first where several are read. */
  readonly instance?: Value | undefined;
}

/** A value that has a name, or the part of one that is used. */
export interface Source {
  readonly kind: SourceKind;
  /** Without the path. */
  readonly name: string;
  readonly path: Path;
  /** The part at `path`. */
  readonly value: Value;
  readonly range?: Range | undefined;
  /** Where the value is from, if no expression gives it, as the end of a sentence about it. */
  readonly note?: string | undefined;
  readonly mockable?: Mockable | undefined;
  /** Follows the expressions that give it. */
  readonly explain?: ((frameIn: (scope: InstanceScope) => Frame) => void) | undefined;
}

/** The innermost expression that is written for the part at `path`. */
export function writtenPart(expression: Expression, path: Path): Expression {
  let part = expression;
  for (const step of path) {
    if (!isKey(step)) break;
    const items = part.kind === "object" ? part.items : [];
    const inner =
      part.kind === "tuple"
        ? part.items[Number(step)]
        : items.findLast(({ key }) => key.kind === "string" && key.value === String(step))?.value;
    if (inner === undefined) break;
    part = inner;
  }
  return part;
}
