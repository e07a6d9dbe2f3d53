import { fstatSync, writeFileSync } from "node:fs";
import { styleText } from "node:util";
import type { Host, OutputStream } from "./host";
import { printable, type Line, type Span } from "./line";

const CHUNK_LENGTH = 2 ** 16;

/** A stream would not take what was written, as on a full disk. */
export class OutputError extends Error {}

/** stdout or stderr. It writes in chunks and waits for each, so that a large result is never held whole. */
export class Output {
  readonly #host: Host;
  readonly #name: "stdout" | "stderr";
  readonly #allowsColor: boolean;
  #stream: OutputStream | undefined;
  #isFile: boolean | undefined;
  #isClosed = false;

  constructor(host: Host, name: "stdout" | "stderr", allowsColor: boolean) {
    this.#host = host;
    this.#name = name;
    this.#allowsColor = allowsColor && (host.env.NO_COLOR ?? "") === "";
  }

  /** The reader has gone, as `head` does. That is no failure, and whatever is written from now on is dropped. */
  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** It is a terminal that understands escape codes. */
  get isTerminal(): boolean {
    return this.#open().isTTY === true && this.#host.env.TERM !== "dumb";
  }

  /** Writes lines for people. Their text is escaped, so it may come from anywhere. */
  print(lines: Iterable<Line>): Promise<void> {
    return this.write(this.#format(lines));
  }

  /** Writes text as it is: its maker has escaped it in the way of its format. */
  async write(pieces: Iterable<string>): Promise<void> {
    let chunk = "";
    for (const piece of pieces) {
      if (this.#isClosed) return;
      chunk += piece;
      if (chunk.length < CHUNK_LENGTH) continue;
      await this.#send(chunk);
      chunk = "";
    }
    if (chunk !== "") await this.#send(chunk);
  }

  *#format(lines: Iterable<Line>): Iterable<string> {
    for (const line of lines) {
      yield `${typeof line === "string" ? printable(line) : line.map((span) => this.#paint(span)).join("")}\n`;
    }
  }

  #paint(span: Span): string {
    if (typeof span === "string") return printable(span);
    const text = printable(span.text);
    return this.#allowsColor && this.isTerminal ? styleText(span.style, text, { validateStream: false }) : text;
  }

  async #send(chunk: string): Promise<void> {
    const stream = this.#open();
    this.#isFile ??= stream.fd !== undefined && fstatSync(stream.fd).isFile();
    const failure = await writeWhole(stream, this.#isFile, chunk);
    if (!failure) return;
    this.#isClosed = true;
    if (failure.code === "EPIPE" || failure.code === "ECONNRESET") return;
    throw new OutputError(`Cannot write to ${this.#name}: ${failure.message}.`);
  }

  #open(): OutputStream {
    // The callback of `write` gets each error. With no listener, the stream would throw it as well.
    return (this.#stream ??= this.#host[this.#name].on("error", () => undefined));
  }
}

/** Node's stream for a file ignores how much of a write the disk took, so a file is written to directly. */
function writeWhole(
  stream: OutputStream,
  isFile: boolean,
  chunk: string,
): Promise<NodeJS.ErrnoException | null | undefined> {
  return new Promise((resolve) => {
    const { fd } = stream;
    if (fd === undefined || !isFile) {
      stream.write(chunk, resolve);
      return;
    }
    try {
      writeFileSync(fd, chunk);
      resolve(undefined);
    } catch (thrown) {
      resolve(thrown as NodeJS.ErrnoException);
    }
  });
}
