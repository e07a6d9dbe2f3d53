import { error, hasErrors, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { SECRET } from "@tfwalk/hcl/values/marks";
import type { Origin } from "@tfwalk/hcl/values/origin";
import { boolType, stringType } from "@tfwalk/hcl/values/type";
import type { Value } from "@tfwalk/hcl/values/value";
import { inModule } from "../addresses/instance";
import type { Check, Condition, ModuleTree } from "../config/model";
import type { Work } from "../nodes/capabilities";
import type { CheckService } from "../nodes/check";
import { convertOrExplain } from "./conversion";
import type { InstanceScope } from "./instance-scope";
import type { CheckReport, Notes } from "./notes";
import type { Scopes } from "./scopes";
import { describeOrigin } from "./unknowns";

export interface CheckedObject {
  readonly kind: CheckReport["kind"];
  /** Its address inside its module instance. */
  readonly name: string;
  /** Makes the diagnostic of a condition that is false. */
  failure(message: string, condition: Range): Diagnostic;
}

/** Tests validations, preconditions, postconditions and assertions, and notes how each came out. */
export class Checks implements CheckService {
  readonly #notes: Notes;
  readonly #scopes: Scopes;
  readonly #isDestroying: boolean;

  constructor(notes: Notes, scopes: Scopes, isDestroying: boolean) {
    this.#notes = notes;
    this.#scopes = scopes;
    this.#isDestroying = isDestroying;
  }

  test(conditions: readonly Condition[], scope: InstanceScope, object: CheckedObject): readonly Diagnostic[] {
    if (conditions.length === 0) return [];
    return conditions.flatMap((condition) => this.#testOne(condition, scope, object));
  }

  /** A failed assertion warns, and lets the plan go on. */
  assert(tree: ModuleTree, check: Check): Work {
    return this.#scopes.inEachInstance(tree, (scope) =>
      this.test(check.assertions, scope, {
        kind: "assertion",
        name: `check.${check.name}`,
        failure: (detail, range) => warning("Check block assertion failed", detail, range),
      }),
    );
  }

  #testOne({ condition, errorMessage }: Condition, scope: InstanceScope, object: CheckedObject): Diagnostic[] {
    const tested = scope.evaluate(condition);
    const worded = scope.evaluate(errorMessage);
    const diagnostics = [...tested.diagnostics, ...worded.diagnostics];
    if (hasErrors(tested.diagnostics)) return diagnostics;
    const { isStandIn } = scope.instance;
    if (isStandIn && object.kind !== "validation") return diagnostics;

    const { range } = condition;
    const address = inModule(scope.instance.address, object.name);
    const note = (status: CheckReport["status"], message?: string): void => {
      if (isStandIn && status !== "fail") return;
      this.#notes.addCheck({ address, kind: object.kind, status, ...(message !== undefined && { message }), range });
    };
    const result = convertOrExplain(tested.value, boolType);
    const message = hasErrors(worded.diagnostics) ? NO_MESSAGE : wordMessage(worded.value);
    const isFalse = typeof result !== "string" && result.kind === "bool" && !result.value;
    if (message === undefined && (isFalse || object.kind !== "validation")) {
      diagnostics.push(error("Invalid error message", "error_message must be a string.", errorMessage.range));
    }
    if (typeof result === "string" || result.kind === "null") {
      diagnostics.push(notABool(object, range));
    } else if (result.kind !== "bool") {
      note("unknown");
      if (!isStandIn) this.#noteGap(inModule(scope.instance.tree.path, object.name), object, result.origin, range);
    } else if (result.value) {
      note("pass");
    } else {
      note("fail", message ?? NO_MESSAGE);
      const failure = object.failure(message ?? NO_MESSAGE, range);
      // A condition that fails must not keep its object from being destroyed.
      diagnostics.push(
        this.#isDestroying && object.kind !== "validation" ? { ...failure, severity: "warning" } : failure,
      );
    }
    return diagnostics;
  }

  #noteGap(subject: string, { kind }: CheckedObject, origin: Origin | undefined, range: Range): void {
    if (origin?.offline !== true || isNewIdentity(origin)) return;
    const detail = `This ${kind} cannot be tested, because it depends on ${describeOrigin(origin)}.`;
    this.#notes.addGapFrom(origin, { kind: "unknown-check", subject, detail, range });
  }
}

/** A provider may know a default of a new object while planning, but hardly its id. */
function isNewIdentity({ likelyAtApply, subject }: Origin): boolean {
  return likelyAtApply === true && /\.(id|arn|self_link)$/.test(subject);
}

const NO_MESSAGE = "The condition is false, and its error_message could not be evaluated.";

function notABool({ kind }: CheckedObject, range: Range): Diagnostic {
  const summary = kind === "validation" ? "Invalid variable validation result" : "Invalid condition result";
  return error(summary, "A condition must give true or false.", range);
}

function wordMessage(given: Value): string | undefined {
  const message = convertOrExplain(given, stringType);
  if (typeof message === "string" || message.kind === "null") return undefined;
  if ((message.marks & SECRET) !== 0)
    return "The condition is false. Its error_message holds a sensitive value, so it is hidden.";
  if (message.kind === "string") return message.value.trim();
  return `The condition is false. Its error_message depends on ${describeOrigin(message.origin)}.`;
}
