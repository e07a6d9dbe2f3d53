import type { Gap } from "../diagnostics/diagnostic";
import { Refusal, ValueError } from "../diagnostics/failure";
import { formatPlace, type Range } from "../diagnostics/range";
import type { CallContext, HclFunction, Parameter } from "../functions/define";
import { SIZE_PER_STEP } from "../limits";
import type { CallExpression, Expression } from "../syntax/ast";
import { typeArgumentOf } from "../syntax/static";
import { CONVERSION, hasUncertainOrder } from "../values/inexact";
import { withMarks } from "../values/marking";
import { PART_SIZE } from "../values/summary";
import { dynamicType } from "../values/type";
import { describeType } from "../values/type-text";
import { unknownFrom } from "../values/unknown";
import { isMapping, isSequence, unknownValue, type Value } from "../values/value";
import { callFunction, parameterAt } from "./call";
import { constantScope } from "./constant-scope";
import { hasOfflineOrder } from "./loop";
import { FAILED, type Run } from "./run";
import type { Environment } from "./scope";
import { evaluateCan, evaluateTry } from "./try";
import { decodeConstraint } from "./type-expression";
import { resolveVariable } from "./variables";

const CALL_STEPS = 3;

/** For a provider's error that names no argument. OpenTofu still reports it as that of an argument. */
export const UNNAMED_ARGUMENT = -1;

export function evaluateCall(call: CallExpression, run: Run): Value {
  const { name } = call;
  const hasNamespace = name.includes(":");
  if ((hasNamespace || name.length === 3) && run.scope.forbidsCalls !== true) {
    if (name === "try" || name === "core::try") return evaluateTry(call, run);
    if (name === "can" || name === "core::can") return evaluateCan(call, run);
  }
  const fn = run.scope.findFunction(call);
  if (hasNamespace && !name.startsWith("core::")) run.effects++;
  if ("severity" in fn) return run.report(fn);
  if (fn.withType === undefined) return callWith(fn, call, run);
  const type = typeArgumentOf(call);
  if (type === undefined) return callWith(fn, call, run);
  const { constraint, diagnostics } = decodeConstraint(type, constantScope(run.scope.environment));
  if (diagnostics[0] !== undefined) return run.report(diagnostics[0]);
  return callWith(fn.withType(constraint), { ...call, args: call.args.slice(0, -1) }, run);
}

function callWith(fn: HclFunction, call: CallExpression, run: Run): Value {
  const { errors, budget } = run;
  const errorCount = errors.length;
  // A callback would take two more stack frames for each level of nesting.
  const written = new Array<Value>(call.args.length);
  for (let at = 0; at < written.length; at++) written[at] = run.evaluate(call.args[at] as Expression);
  if (call.expandLast && errors.length > errorCount) return FAILED;
  const args = call.expandLast ? withLastExpanded(written, call, run) : written;
  if (!Array.isArray(args)) return args;
  const spare = args.length - fn.parameters.length;
  if (spare < 0 || (spare > 0 && fn.variadic === undefined)) {
    run.takeErrors(errorCount);
    return failOnCount(call, fn, args.length, run);
  }
  if (errors.length > errorCount) return FAILED;
  try {
    budget.spend(CALL_STEPS + sizeToRead(fn, args) / SIZE_PER_STEP);
    const result = callFunction(fn, args, new CallSite(call.range, run));
    budget.spend((result.depth === 0 ? result.size : sizeToBuild(result)) / SIZE_PER_STEP);
    return budget.admit(result);
  } catch (failure) {
    if (!(failure instanceof ValueError)) throw failure;
    return failInCall(call, fn, failure, run);
  }
}

/** The arguments, or the value of the whole call when `...` leaves their number open. */
function withLastExpanded(args: Value[], call: CallExpression, run: Run): Value[] | Value {
  const last = args.pop();
  if (last === undefined) return args;
  if (hasUncertainOrder(last)) return unknownFrom(dynamicType, [...args, last, unknownValue(dynamicType, CONVERSION)]);
  if (isSequence(last) && !hasOfflineOrder(last)) {
    run.budget.spend(last.items.length);
    return args.concat(last.items.map((item) => withMarks(item, last.marks)));
  }
  const { kind } = last.type;
  if (last.kind !== "null" && (kind === "dynamic" || kind === "list" || kind === "set" || kind === "tuple")) {
    return unknownFrom(dynamicType, [...args, last]);
  }
  const given = last.kind === "null" ? "null" : `of type ${describeType(last.type)}`;
  const detail = `The argument before ... is ${given}, and must be a list, set or tuple.`;
  return run.fail("Invalid expanding argument value", detail, argumentRange(call, args.length));
}

/** A function that keeps marks on elements only moves them about, and one that searches pays for its own work. */
function sizeToRead({ parameters, variadic }: HclFunction, args: readonly Value[]): number {
  let size = 0;
  for (let index = 0, fixed = parameters.length; index < args.length; index++) {
    const { handles } = (index < fixed ? parameters[index] : variadic) as Parameter;
    if (handles === undefined || (handles.marks !== true && handles.steps !== true))
      size += (args[index] as Value).size;
  }
  return size;
}

function sizeToBuild(result: Value): number {
  if (isSequence(result)) return result.items.length * PART_SIZE;
  return isMapping(result) ? result.entries.size * PART_SIZE : result.size;
}

function argumentRange({ args, range }: CallExpression, index: number): Range {
  return (args[index] ?? args.at(-1))?.range ?? range;
}

function failOnCount(call: CallExpression, { parameters, variadic }: HclFunction, count: number, run: Run): Value {
  const names = [...parameters.map(({ name }) => name), ...(variadic === undefined ? [] : [`${variadic.name}...`])];
  const detail = `Call it as ${call.name}(${names.join(", ")}).`;
  if (count < parameters.length) return run.fail("Not enough function arguments", detail, call.range);
  return run.fail("Too many function arguments", detail, argumentRange(call, parameters.length));
}

function failInCall(call: CallExpression, fn: HclFunction, { argument, message }: ValueError, run: Run): Value {
  const cause = message.replace(/\.?$/, ".");
  if (argument === undefined) return run.fail("Error in function call", `${call.name} failed: ${cause}`, call.range);
  if (argument === UNNAMED_ARGUMENT)
    return run.fail("Invalid function argument", `${call.name} failed: ${cause}`, argumentRange(call, 0));
  const name = parameterAt(fn, argument)?.name ?? String(argument + 1);
  return run.fail(
    "Invalid function argument",
    `${call.name} cannot take this as its ${name} argument: ${cause}`,
    argumentRange(call, argument),
  );
}

class CallSite implements CallContext {
  readonly range: Range;
  private readonly run: Run;

  constructor(range: Range, run: Run) {
    this.range = range;
    this.run = run;
  }

  get environment(): Environment {
    return this.run.scope.environment;
  }

  spend(steps: number): void {
    this.run.budget.spend(steps);
  }

  reportGap(gap: Omit<Gap, "range">): void {
    this.run.effects++;
    this.environment.reportGap({ ...gap, range: this.range });
  }

  reserve(size: number): void {
    this.run.budget.reserve(size);
  }

  evaluateTemplate(template: Expression, variables: ReadonlyMap<string, Value>): Value {
    const { scope, budget } = this.run;
    const inner = this.run.nested({
      environment: this.environment,
      resolve: (traversal) => resolveVariable(traversal, variables),
      findFunction: (call) => scope.findFunction(call),
    });
    const value = budget.inTemplate(() => inner.evaluate(template));
    this.run.effects += inner.effects;
    const failed = inner.errors.find(({ uncatchable }) => uncatchable) ?? inner.errors[0];
    if (failed === undefined) return value;
    if (failed.uncatchable) throw new Refusal(failed.summary, failed.detail);
    throw new ValueError(`${failed.summary} at ${formatPlace(failed.range ?? template.range)}: ${failed.detail}`);
  }
}
