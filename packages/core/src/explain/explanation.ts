import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { NO_MARKS, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { reportValue, type ValueReport } from "@tfwalk/hcl/values/report";
import type { InstanceScope } from "../evaluation/instance-scope";
import { closeStoredObjects } from "../evaluation/stored-objects";
import { follow } from "./follow";
import { KEYS } from "./path";
import type { Source, SourceKind } from "./source";
import { Tracer, type Traced } from "./tracer";
import type { RootSettings } from "./variable-sources";

/** One value on the way to an answer. */
export interface ValueSource {
  /** With the part that is used, as in `module.net.var.subnets["a"].cidr`. `[*]` stands for every element. */
  readonly address: string;
  readonly kind: SourceKind;
  readonly value: ValueReport;
  /** Only its keys or its length are used. */
  readonly keysOnly: boolean;
  /** Where that part is written. */
  readonly range: Range | undefined;
  /** Where it is from, if no expression gives it, as the end of a sentence about it: "is the default". */
  readonly note: string | undefined;
  /** The indexes of the sources that it reads. */
  readonly inputs: readonly number[];
  /** It is unknown, and is a cause of the answer's being unknown that no other source explains. */
  readonly causesUnknown: boolean;
}

/** The first is the expression itself. One that many others read is listed once. It may throw a Refusal. */
export function explainExpression(
  expression: Expression,
  scope: InstanceScope,
  root: RootSettings,
  showSensitive: boolean,
): ValueSource[] {
  const tracer = new Tracer(root, showSensitive);
  const address = expression.range.text.replace(/\s*\n\s*/g, " ");
  const source: Source = {
    kind: "expression",
    name: address,
    path: [],
    value: scope.evaluate(expression).value,
    explain: (frameIn) => follow(expression, [], frameIn(scope)),
  };
  const top: Traced = { source, address, isHidden: false };
  const indexes = new Map([[top, 0]]);
  for (const traced of indexes.keys())
    for (const input of tracer.inputsOf(traced)) indexes.set(input, indexes.get(input) ?? indexes.size);
  const causes = new Set(tracer.firstUnknowns([top]));
  return Array.from(indexes.keys(), (traced) => {
    const { kind, value, path, range, note } = traced.source;
    const shown = withMarks(closeStoredObjects(value), traced.isHidden ? SENSITIVE : NO_MARKS);
    return {
      address: traced.address,
      kind,
      value: reportValue(shown, { showSensitive }),
      keysOnly: path.at(-1) === KEYS,
      range,
      note,
      inputs: tracer.inputsOf(traced).map((input) => indexes.get(input) ?? 0),
      causesUnknown: causes.has(traced) && !shown.whollyKnown,
    };
  });
}
