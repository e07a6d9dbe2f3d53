import { error, warning, withCode, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace, type Range } from "@tfwalk/hcl/diagnostics/range";
import type { TypeScope } from "@tfwalk/hcl/eval/type-expression";
import type { Block } from "@tfwalk/hcl/syntax/ast";
import { isIdentifier } from "@tfwalk/hcl/syntax/identifier";

/** A summary that holds the user's text needs a code of its own. */
export type Summary = string | { readonly code: string; readonly text: string };

/** What decoding the blocks of one file needs, and where its diagnostics go. */
export class Decoder {
  readonly diagnostics: Diagnostic[] = [];
  readonly gaps: Gap[] = [];
  /** Has no names and no functions. */
  readonly constants: TypeScope;
  readonly isOverride: boolean;

  constructor(constants: TypeScope, isOverride: boolean) {
    this.constants = constants;
    this.isOverride = isOverride;
  }

  error(summary: Summary, detail: string, range: Range): void {
    if (typeof summary === "string") this.diagnostics.push(error(summary, detail, range));
    else this.diagnostics.push(withCode(summary.code, error(summary.text, detail, range)));
  }

  warn(summary: string, detail: string, range: Range): void {
    this.diagnostics.push(warning(summary, detail, range));
  }

  /** For what is accepted and not evaluated. `effect` is a sentence that says what is lost. */
  unevaluated(subject: string, effect: string, range: Range): void {
    this.gaps.push({ kind: "unevaluated", subject, detail: `tfwalk does not evaluate ${subject}. ${effect}`, range });
  }

  report(diagnostics: readonly Diagnostic[]): void {
    for (const diagnostic of diagnostics) this.diagnostics.push(diagnostic);
  }

  /** `what` starts a sentence: "The variable a". */
  duplicate(summary: Summary, what: string, first: Range, range: Range): void {
    this.error(summary, `${what} is already at ${formatPlace(first)}. Keep one of the two.`, range);
  }

  /** `what` completes the summary "Invalid …". */
  checkName(name: string, what: string, range: Range): void {
    if (isIdentifier(name)) return;
    this.error(
      `Invalid ${what}`,
      'Start the name with a letter or "_", and use only letters, digits, "_" and "-".',
      range,
    );
  }

  /** The first block of a type that may appear once. */
  single(blocks: readonly Block[], type: string, summary = `Duplicate ${type} block`): Block | undefined {
    let first: Block | undefined;
    for (let at = 0; at < blocks.length; at++) {
      const block = blocks[at] as Block;
      if (block.type !== type) continue;
      if (first === undefined) first = block;
      else this.duplicate(summary, `Only one ${type} block is allowed here, and one`, first.range, block.range);
    }
    return first;
  }

  /** Rejects the nested blocks whose type OpenTofu keeps for later use. */
  reserved(blocks: readonly Block[], types: readonly string[], owner: string): void {
    for (const { type, range } of blocks) {
      if (!types.includes(type)) continue;
      const detail = `A ${owner} block cannot hold a ${type} block. Move it out, or remove it.`;
      this.error(`Reserved block type name in ${owner} block`, detail, range);
    }
  }
}

export function extentOf(block: Block): Range {
  return block.range.through(block.body.range);
}

export function isJson(range: Range): boolean {
  return range.filename.endsWith(".json");
}
