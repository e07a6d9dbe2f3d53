import { Range, type SourceFile } from "../diagnostics/range";
import { Lexer, type Token } from "./lexer";
import { SKIP_ITEM, type SyntaxLog } from "./log";
import { strayCharacter } from "./stray-character";

/** Text that stands in its file in another form, as the content of a JSON string does. */
export interface EmbeddedText {
  readonly text: string;
  offsetInFile(offset: number): number;
}

/** The state that the parsing functions share: the current token, the depth, and the diagnostics so far. */
export class Cursor extends Lexer {
  readonly log: SyntaxLog;
  depth = 0;
  /** The deepest level that the expression being parsed reaches so far. */
  private reach = 0;
  /** The types of top-level block whose arguments are only skimmed. */
  skimmedTypes: ReadonlySet<string> | undefined = undefined;
  isSkimming = false;
  readonly source: SourceFile;
  readonly nesting: number;
  private readonly embedded: EmbeddedText | undefined;

  constructor(source: SourceFile, nesting: number, log: SyntaxLog, embedded?: EmbeddedText) {
    super(embedded?.text ?? source.text);
    this.source = source;
    this.nesting = nesting;
    this.log = log;
    this.embedded = embedded;
    this.end = this.text.startsWith("\ufeff") ? 1 : 0;
  }

  range(start: number, end: number): Range {
    const { embedded } = this;
    if (embedded === undefined) return new Range(this.source, start, end);
    return new Range(this.source, embedded.offsetInFile(start), embedded.offsetInFile(end));
  }

  /** From `start` to the end of the last token that was consumed. */
  rangeFrom(start: number): Range {
    const end = this.previousEnd;
    return this.embedded === undefined ? new Range(this.source, start, end) : this.range(start, end);
  }

  tokenRange(): Range {
    return this.token === "newline" ? this.range(this.newlineAt, this.newlineAt) : this.range(this.start, this.end);
  }

  /** Goes one level down. Pass the result to `ascend`. */
  descend(): number {
    const outerReach = this.reach;
    if ((this.reach = ++this.depth) > this.nesting) this.log.refuseNesting(this.nesting, this.tokenRange());
    return outerReach;
  }

  ascend(outerReach: number): void {
    this.depth--;
    if (outerReach > this.reach) this.reach = outerReach;
  }

  /** Notes that what was just parsed becomes the child of a new node, as `a` does in `a + b`. */
  deepen(): void {
    if (++this.reach > this.nesting) this.log.refuseNesting(this.nesting, this.tokenRange());
  }

  /** Reports an error, and abandons the argument or object item that holds it. */
  fail(summary: string, detail: string, range: Range): never {
    this.log.report(summary, detail, range);
    throw SKIP_ITEM;
  }

  /** Fails because of the current token. A stray character is the likelier cause, so it is named instead. */
  unexpected(summary: string, detail: string, range = this.tokenRange()): never {
    if (this.token !== "invalid") this.fail(summary, detail, range);
    this.log.add(strayCharacter(this.word(), this.tokenRange()));
    throw SKIP_ITEM;
  }

  expect(token: Token, summary: string, detail: string): void {
    if (!this.accept(token)) this.unexpected(summary, detail);
  }

  expectName(summary: string, detail: string): string {
    if (this.token !== "name") this.unexpected(summary, detail);
    const name = this.word();
    this.next();
    return name;
  }
}
