import type { CallOptions } from "@tfwalk/core/providers/provider";

const MAX_CHARACTERS = 2 ** 20;

/** What the scripts of one provider print. It goes to stderr, so that it stays out of every result. */
export class ScriptLog {
  #pending = "";
  #room = MAX_CHARACTERS;
  #hasHidden = false;

  add(text: string): void {
    if (this.#pending.length <= this.#room) this.#pending += text.slice(0, this.#room + 1);
  }

  /** Gives what was added since the last `flush` or `take`, and prints none of it. */
  take(): string {
    const text = this.#pending;
    this.#pending = "";
    return text;
  }

  flush(options?: CallOptions): void {
    const text = this.take();
    if (text === "" || this.#room < 0) return;
    if (options?.hidesLog === true) {
      if (!this.#hasHidden)
        process.stderr.write("(What a script printed is hidden, because it was given a sensitive value.)\n");
      this.#hasHidden = true;
      return;
    }
    // A script's text must not drive the terminal.
    const shown = text.slice(0, this.#room).replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
    this.#room -= text.length;
    process.stderr.write(
      `${shown.replace(/\n?$/, "\n")}${this.#room < 0 ? "(Scripts have printed too much, and the rest is dropped.)\n" : ""}`,
    );
  }
}
