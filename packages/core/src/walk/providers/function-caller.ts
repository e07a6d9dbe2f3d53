import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { UNNAMED_ARGUMENT } from "@tfwalk/hcl/eval/call-expression";
import { isUntyped } from "@tfwalk/hcl/functions/arguments";
import type { HclFunction, Parameter } from "@tfwalk/hcl/functions/define";
import { valueKey } from "@tfwalk/hcl/values/equality";
import { unmarkDeep, withMarks } from "@tfwalk/hcl/values/marking";
import { NO_MARKS, SECRET, type Marks } from "@tfwalk/hcl/values/marks";
import { reportValue } from "@tfwalk/hcl/values/report";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { unknownValue, type Value } from "@tfwalk/hcl/values/value";
import type { Cancellation } from "../../evaluation/cancellation";
import type { HookRunner } from "../../evaluation/hook-runner";
import type { CallEvent } from "../../evaluation/hooks";
import { PLACEHOLDER } from "../../evaluation/unknowns";
import { andThen } from "../../promises";
import type { CallResult, ProviderFunction, ProviderParameter } from "../../providers/provider";
import type { CallQueue } from "./call-queue";
import { HIDDEN_MESSAGE } from "./problems";
import type { ProviderInstance } from "./provider-instance";

interface Parts {
  readonly queue: CallQueue;
  readonly hooks: HookRunner;
  readonly cancellation: Cancellation;
  readonly showSensitive: boolean;
}

interface Call {
  readonly instance: ProviderInstance;
  /** As it is written, with its namespace. */
  readonly written: string;
  readonly declared: ProviderFunction;
  readonly args: readonly Value[];
  readonly marks: Marks;
  readonly range: Range;
}

const STOPPED: CallResult = { kind: "refusal", summary: "Walk halted", detail: "The call was not made." };

/** Makes a provider's function callable from an expression: memoised, seen by hooks, and with its marks kept. */
export class FunctionCaller {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  bind(instance: ProviderInstance, written: string, name: string, declared: ProviderFunction): HclFunction {
    return {
      description: declared.description ?? "",
      parameters: declared.parameters.map(toParameter),
      variadic: declared.variadic && toParameter(declared.variadic),
      // OpenTofu does not ask for the type of the result while that of an argument is undecided.
      returns: (args) =>
        args.some((arg) => isUntyped(arg) && arg.origin?.offline !== true) ? dynamicType : declared.returns,
      mayReturnNull: true,
      invoke: (args, { range }) => {
        const marks = args.reduce(withDeepMarks, NO_MARKS);
        return withMarks(this.#invoke(name, { instance, written, declared, args, marks, range }), marks);
      },
    };
  }

  #invoke(name: string, call: Call): Value {
    const { instance, declared, args } = call;
    if (args.some(isUntypedNull)) {
      const reason = "is not called while planning, as it is given a null with no type";
      return unknownValue(declared.returns, { subject: `${call.written}()`, reason, offline: false });
    }
    const answer =
      this.#quickAnswer(call) ??
      this.#parts.queue.ask(instance.calls, `${name}(${args.map(valueKey).join()})`, () => this.#send(call));
    if (answer === undefined) return PLACEHOLDER;
    if (answer.kind === "value") return answer.value;
    if (answer.kind === "refusal") throw new Refusal(answer.summary, answer.detail);
    const blamed = answer.argument ?? (instance.supplier.runtime === "built-in" ? undefined : UNNAMED_ARGUMENT);
    throw new ValueError(instance.hidesMessages ? HIDDEN_MESSAGE : answer.message, blamed);
  }

  /** An overdue expression must go through the queue, where its calls are put off until a signal has had its turn. */
  #quickAnswer({ declared, args, marks }: Call): CallResult | undefined {
    const { hooks, cancellation } = this.#parts;
    if (declared.callIfQuick === undefined || marks !== NO_MARKS || hooks.watchesCalls) return undefined;
    return cancellation.isOverdue() ? undefined : declared.callIfQuick(args);
  }

  #send(call: Call): CallResult | Promise<CallResult> {
    const { hooks, cancellation, showSensitive } = this.#parts;
    const hidesLog = call.instance.hidesMessages || (!showSensitive && (call.marks & SECRET) !== 0);
    const ask = (): CallResult | Promise<CallResult> =>
      cancellation.isStopped()
        ? STOPPED
        : call.declared.call(call.marks === NO_MARKS ? call.args : call.args.map((arg) => unmarkDeep(arg)), {
            hidesLog,
          });
    if (!hooks.watchesCalls) return ask();
    const event = (): CallEvent => ({
      function: call.written,
      supplier: call.instance.node.id,
      args: call.args.map((arg) => reportValue(arg, { showSensitive })),
      range: call.range,
    });
    const finish = (answer: CallResult): CallResult => {
      void hooks.run("afterCall", () => ({
        ...event(),
        ...(answer.kind === "value" && { result: reportValue(withMarks(answer.value, call.marks), { showSensitive }) }),
      }));
      return answer;
    };
    void hooks.run("beforeCall", event);
    const answer = ask();
    return andThen(answer, finish);
  }
}

function withDeepMarks(marks: Marks, { deepMarks }: Value): Marks {
  return marks | deepMarks;
}

function isUntypedNull(value: Value): boolean {
  return value.kind === "null" && value.type.kind === "dynamic";
}

function toParameter({ name, type, allowNull, allowUnknown }: ProviderParameter): Parameter {
  return {
    name,
    type,
    marksUnknownResult: true,
    handles: { marks: true, null: allowNull === true, ...(allowUnknown === true && { unknown: "anywhere" }) },
  };
}
