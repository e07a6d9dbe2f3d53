import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { EPHEMERAL, NO_MARKS, SENSITIVE } from "@tfwalk/hcl/values/marks";
import type { Value } from "@tfwalk/hcl/values/value";
import type { ModuleTree, Output } from "../config/model";
import { typedOutput } from "../config/output-value";
import type { Checks } from "../evaluation/checks";
import type { InstanceScope } from "../evaluation/instance-scope";
import type { Scopes } from "../evaluation/scopes";
import type { Work } from "../nodes/capabilities";
import type { OutputService } from "../nodes/output";

/** Evaluates outputs, and keeps secrets from leaving a module undeclared. */
export class Outputs implements OutputService {
  readonly #scopes: Scopes;
  readonly #checks: Checks;

  constructor(scopes: Scopes, checks: Checks) {
    this.#scopes = scopes;
    this.#checks = checks;
  }

  evaluate(tree: ModuleTree, output: Output): Work {
    return this.#scopes.inEachInstance(tree, (scope) => {
      const unmet = this.#testPreconditions(output, scope);
      if (hasErrors(unmet)) return unmet;
      const written = scope.evaluateArgument(output.value);
      const evaluation = typedOutput(output, written.value);
      const diagnostics = unmet.concat(written.diagnostics, evaluation.diagnostics);
      const leak = findLeak(tree, output, evaluation.value);
      if (leak !== undefined && !hasErrors(diagnostics)) diagnostics.push(leak);
      if (hasErrors(diagnostics)) {
        scope.instance.outputs.delete(output.name);
      } else {
        const marks = (output.sensitive ? SENSITIVE : NO_MARKS) | (output.ephemeral ? EPHEMERAL : NO_MARKS);
        scope.instance.outputs.set(output.name, withMarks(evaluation.value, marks));
      }
      return diagnostics;
    });
  }

  #testPreconditions(output: Output, scope: InstanceScope): readonly Diagnostic[] {
    if (output.preconditions.length === 0) return [];
    return this.#checks.test(output.preconditions, scope, {
      kind: "precondition",
      name: `output.${output.name}`,
      failure: (message, range) => error("Module output value precondition failed", message, range),
    });
  }
}

export function findLeak(tree: ModuleTree, output: Output, { deepMarks }: Value): Diagnostic | undefined {
  const isRoot = tree.caller === undefined;
  if (isRoot && output.ephemeral) {
    const detail = `output.${output.name} is saved in the state, so only an output of a child module can be ephemeral.`;
    return error("Invalid output configuration", detail, output.range);
  }
  if ((deepMarks & EPHEMERAL) !== 0 && !output.ephemeral) {
    const advice = isRoot ? "Remove it with ephemeralasnull()." : "Add ephemeral = true to the output.";
    const detail = `output.${output.name} holds an ephemeral value. ${advice}`;
    return error("Output does not allow ephemeral value", detail, output.value.expression.range);
  }
  if ((deepMarks & SENSITIVE) !== 0 && isRoot && !output.sensitive) {
    const detail = `output.${output.name} holds a sensitive value. If that is intended, add sensitive = true to it.`;
    return error("Output refers to sensitive values", detail, output.range);
  }
  return undefined;
}
