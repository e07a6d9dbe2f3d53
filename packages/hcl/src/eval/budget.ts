import { limitExceeded, SIZE_PER_STEP, type LanguageLimits } from "../limits";
import { outOfTime, timeLeft } from "../run-clock";
import type { Value } from "../values/value";

/** How often an expression reads the clock. */
const STEPS_PER_CHECK = 1000;
/** A template's evaluation takes about this much more of the stack than a level of an expression does. */
const LEVELS_PER_TEMPLATE = 4;

/** Reuse may save this many times the limit. It is bounded too, since OpenTofu has to take every step. */
const SAVINGS_PER_STEP = 10_000;

/** Holds one expression, with the templates that it renders, to the limits. Each check throws a Refusal. */
export class Budget {
  private readonly limits: LanguageLimits;
  steps = 0;
  /** The steps that reused results have stood for. */
  saved = 0;
  private nextCheck: number;
  private templates = 0;

  constructor(limits: LanguageLimits) {
    this.limits = limits;
    this.nextCheck = limits.steps < STEPS_PER_CHECK ? limits.steps : STEPS_PER_CHECK;
  }

  /** Gives the steps that are spent in all. */
  spend(steps: number): number {
    const spent = (this.steps += steps);
    if (spent > this.nextCheck) this.check();
    return spent;
  }

  save(steps: number): void {
    if ((this.saved += steps) > this.limits.steps * SAVINGS_PER_STEP) this.refuseWork();
  }

  private refuseWork(): never {
    throw limitExceeded("steps", this.limits.steps, "The work of this expression");
  }

  private check(): void {
    const limits = this.limits;
    if (this.steps > limits.steps) this.refuseWork();
    if (timeLeft(limits) < 0) throw outOfTime(limits);
    this.nextCheck = Math.min(this.steps + STEPS_PER_CHECK, limits.steps);
  }

  /** Pays for one pass over this much of a value. */
  spendOnSize(size: number): void {
    this.spend(size / SIZE_PER_STEP);
  }

  reserve(size: number): void {
    if (size > this.limits.valueSize) throw limitExceeded("valueSize", this.limits.valueSize, "This value");
  }

  /** Checks a value that has just been built. */
  admit<Built extends Value>(value: Built): Built {
    const { valueSize, nesting } = this.limits;
    if (value.size > valueSize) throw limitExceeded("valueSize", valueSize, "This value");
    if (value.depth > nesting) throw limitExceeded("nesting", nesting, "This value");
    return value;
  }

  inTemplate(render: () => Value): Value {
    if (this.templates * LEVELS_PER_TEMPLATE >= this.limits.nesting) {
      throw limitExceeded("nesting", this.limits.nesting, "This chain of templates that render templates");
    }
    this.templates++;
    try {
      return render();
    } finally {
      this.templates--;
    }
  }
}
