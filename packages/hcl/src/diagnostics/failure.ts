import { codeFor } from "./code";
import { refusal, type Diagnostic } from "./diagnostic";
import type { Range } from "./range";

/**
 * An expected failure on its way to the nearest place that knows a source range and makes it a diagnostic.
 * None leaves a stage. It skips the stack trace, which costs more than most expressions do.
 */
abstract class Failure extends Error {
  constructor(message: string) {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** An operation, conversion or function cannot take this value. OpenTofu fails too, so `try` catches it. */
export class ValueError extends Failure {
  /** The index of the argument to blame, where a function failed. */
  readonly argument: number | undefined;

  constructor(message: string, argument?: number) {
    super(message);
    this.argument = argument;
  }
}

/** tfwalk itself declines, as at a limit. OpenTofu might have had an answer, so `try` does not catch it. */
export class Refusal extends Failure {
  readonly summary: string;

  constructor(summary: string, detail: string) {
    super(detail);
    this.summary = summary;
  }

  get code(): string {
    return codeFor(this.summary);
  }

  at(range: Range | undefined): Diagnostic {
    return refusal(this.summary, this.message, range);
  }
}
