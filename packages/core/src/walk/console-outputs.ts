import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { objectValue } from "@tfwalk/hcl/values/value";
import type { InstanceScope } from "../evaluation/instance-scope";
import { scan } from "../references/scan";

// In a file, `output.NAME` would be a resource. At the console it is the module's own output.

const OUTPUT = "output";

/** A module that does have a resource of that type keeps it. */
export function withOutputs(scope: InstanceScope): InstanceScope {
  const { tree, outputs } = scope.instance;
  const isTaken = [...tree.module.resources.keys()].some((name) => name.startsWith(`${OUTPUT}.`));
  return isTaken ? scope : scope.with({ iterators: new Map([[OUTPUT, objectValue(outputs)]]) });
}

/** `diagnostics` are those of the check for files, which takes each output for an undeclared resource. */
export function checkOutputs(
  expression: Expression,
  scope: InstanceScope,
  diagnostics: readonly Diagnostic[],
): readonly Diagnostic[] {
  if (scope.names.iterators?.has(OUTPUT) !== true) return diagnostics;
  const { tree, outputs } = scope.instance;
  const declared = tree.module.outputs;
  const offsets = new Set<number | undefined>();
  const own: Diagnostic[] = [];
  for (const { subject, range } of scan(expression).references) {
    if (subject.kind !== "resource" || subject.resource.type !== OUTPUT) continue;
    const { name } = subject.resource;
    offsets.add(range.startOffset);
    if (!declared.has(name)) {
      const detail = `This module has no output named ${name}.${didYouMean(name, declared.keys())}`;
      own.push(error("Reference to undeclared output value", detail, range));
    } else if (!outputs.has(name)) {
      const detail = `output.${name} has no value: its evaluation failed, was skipped, or was left out by targeting.`;
      own.push(error("Value not available", detail, range));
    }
  }
  return [...own, ...diagnostics.filter(({ range }) => !offsets.has(range?.startOffset))];
}
