import { codeFor } from "../diagnostics/code";
import { error, warning, type Diagnostic } from "../diagnostics/diagnostic";
import type { Range } from "../diagnostics/range";
import { limitExceeded } from "../limits";

const MOST_ERRORS = 30;

/** Unwinds a parser. The diagnostic is in the log already, so one instance of each serves for all. */
export const SKIP_ITEM = new Error("The parser skips the rest of an item.");
const STOP = new Error("The parser stops.");

/** The diagnostics of one text. It stops the parser when there are too many to be worth reading. */
export class SyntaxLog {
  readonly diagnostics: Diagnostic[] = [];
  /** Warnings do not count. */
  errorCount = 0;

  add(diagnostic: Diagnostic): void {
    if (this.errorCount++ < MOST_ERRORS) {
      this.diagnostics.push(diagnostic);
      return;
    }
    const detail = `Reading stopped here, after ${MOST_ERRORS} errors. Fix those, or check that this is the right kind of file.`;
    this.stop(error("Too many syntax errors", detail, diagnostic.range));
  }

  report(summary: string, detail: string, range: Range): void {
    this.add(error(summary, detail, range));
  }

  /** Once for each code, since one change to the file mends all the places. */
  warn(summary: string, detail: string, range: Range): void {
    if (!this.diagnostics.some((earlier) => earlier.code === codeFor(summary)))
      this.diagnostics.push(warning(summary, detail, range));
  }

  stop(diagnostic: Diagnostic): never {
    this.diagnostics.push(diagnostic);
    throw STOP;
  }

  refuseNesting(limit: number, range: Range): never {
    this.stop(limitExceeded("nesting", limit, "The nesting here").at(range));
  }

  /** Runs a parser. Undefined if it gave up. */
  attempt<T>(parse: () => T, place: () => Range): T | undefined {
    try {
      return parse();
    } catch (thrown) {
      if (thrown === STOP || thrown === SKIP_ITEM) return undefined;
      if (!isStackOverflow(thrown)) throw thrown;
      const detail = "The nesting here is deeper than tfwalk can follow, whatever the limit. Split it into parts.";
      this.diagnostics.push({ ...error("Limit exceeded: nesting", detail, place()), uncatchable: true });
      return undefined;
    }
  }
}

/** Only a nesting limit raised far above its default lets this happen. */
function isStackOverflow(thrown: unknown): boolean {
  return String(thrown).startsWith("RangeError: Maximum call stack");
}
