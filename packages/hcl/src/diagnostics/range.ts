/** Both count from 1. A column counts UTF-16 code units, as editors do. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** The text of one file. Lines are found only when a position is first asked for, which keeps parsing cheap. */
export class SourceFile {
  readonly filename: string;
  readonly text: string;
  #lineStarts: number[] | undefined;
  #lastLine = 0;
  #findSecrets: (() => readonly Range[]) | undefined;
  /** By their offsets. */
  #secrets: Map<string, Range> | undefined;
  #shownText: string | undefined;

  constructor(filename: string, text: string) {
    this.filename = filename;
    this.text = text;
  }

  positionAt(offset: number): Position {
    const starts = this.#lineStarts ?? this.#findLineStarts();
    // A report asks for one line several times in a row.
    let line = this.#lastLine;
    let start = starts[line] ?? 0;
    if (offset < start || offset >= (starts[line + 1] ?? 0)) {
      this.#lastLine = line = lastAtOrBefore(offset, starts);
      start = starts[line] ?? 0;
    }
    return { line: line + 1, column: offset - start + 1 };
  }

  /** One line as it may be shown: without its ending, and with each character of a secret masked. */
  lineText(line: number): string {
    const starts = this.#findLineStarts();
    this.#shownText ??= masked(this.text, [...(this.#findSecrets?.() ?? []), ...(this.#secrets?.values() ?? [])]);
    return this.#shownText.slice(starts[line - 1] ?? this.text.length, starts[line]).replace(/\r?\n$/, "");
  }

  /** Masks the secrets that this file gives away by itself. `findSecrets` is called only if a line is shown. */
  conceal(findSecrets: () => readonly Range[]): void {
    this.#findSecrets = findSecrets;
    this.#shownText = undefined;
  }

  /** Masks one more range, for good. */
  mask(secret: Range): void {
    (this.#secrets ??= new Map()).set(offsetsOf(secret), secret);
    this.#shownText = undefined;
  }

  hasMasked(secret: Range): boolean {
    return this.#secrets?.has(offsetsOf(secret)) === true;
  }

  #findLineStarts(): number[] {
    if (this.#lineStarts === undefined) {
      this.#lineStarts = [0];
      for (let at = this.text.indexOf("\n"); at >= 0; at = this.text.indexOf("\n", at + 1)) {
        this.#lineStarts.push(at + 1);
      }
    }
    return this.#lineStarts;
  }
}

/** A stretch of one file. The file is private, so that logging or serialising a range never prints its text. */
export class Range {
  readonly startOffset: number;
  readonly endOffset: number;
  readonly #source: SourceFile;

  /** @internal */
  constructor(source: SourceFile, startOffset: number, endOffset: number) {
    this.#source = source;
    this.startOffset = startOffset;
    this.endOffset = endOffset;
  }

  /** @internal */
  get source(): SourceFile {
    return this.#source;
  }

  get filename(): string {
    return this.#source.filename;
  }

  get start(): Position {
    return this.#source.positionAt(this.startOffset);
  }

  get end(): Position {
    return this.#source.positionAt(this.endOffset);
  }

  get text(): string {
    return this.#source.text.slice(this.startOffset, this.endOffset);
  }

  /** The whole line on which the range starts, without its ending. Each character of a sensitive literal is a `•`. */
  get lineText(): string {
    return this.#source.lineText(this.start.line);
  }

  /** @internal From the start of this range to the end of `last`. */
  through(last: Range): Range {
    return new Range(this.#source, this.startOffset, last.endOffset);
  }

  /**
   * @internal Gives this range its file name and positions as properties of its own, which are all that
   * `structuredClone` copies. Doing that for every range would slow parsing, so it is done for those that are handed out.
   */
  makeCloneable(): void {
    if (Object.hasOwn(this, "start") || !Object.isExtensible(this)) return;
    const own = (value: unknown): PropertyDescriptor => ({ value, enumerable: true });
    Object.defineProperties(this, { filename: own(this.filename), start: own(this.start), end: own(this.end) });
  }

  toJSON(): { filename: string; start: Position; end: Position } {
    return { filename: this.filename, start: this.start, end: this.end };
  }
}

function lastAtOrBefore(offset: number, starts: readonly number[]): number {
  let low = 0;
  for (let high = starts.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

function offsetsOf({ startOffset, endOffset }: Range): string {
  return `${startOffset}-${endOffset}`;
}

function masked(text: string, secrets: readonly Range[]): string {
  let shown = "";
  for (const { startOffset, endOffset } of secrets.toSorted((a, b) => a.startOffset - b.startOffset)) {
    shown += text.slice(shown.length, startOffset);
    shown += text.slice(shown.length, endOffset).replace(/[^\r\n]/g, "•");
  }
  return shown + text.slice(shown.length);
}

export function formatPlace(range: Range): string {
  return `${range.filename}:${range.start.line}`;
}
