import type { Hooks } from "@tfwalk/library/index";
import type { OutputStream } from "../io/host";
import { printable } from "../io/line";

const QUIET_MILLISECONDS = 1000;
const REDRAW_MILLISECONDS = 100;
const ERASE_LINE = "\r\x1b[K";

/** One line on a terminal, which appears once a run has taken a second and is gone before the result. */
export class Progress {
  readonly #terminal: OutputStream;
  readonly #running = new Set<string>();
  #startedAt = Date.now();
  #timer: NodeJS.Timeout | undefined;
  #total = 0;
  #finished = 0;
  #isDrawn = false;
  #isHidden = false;

  constructor(terminal: OutputStream) {
    this.#terminal = terminal;
  }

  nodeHooks(): Hooks {
    return {
      beforeNode: ({ id }) => {
        this.#running.add(id);
      },
      afterNode: ({ id }) => {
        this.#running.delete(id);
        this.#finished++;
      },
    };
  }

  start(total: number): void {
    this.#total = total;
    this.#timer = setInterval(this.#draw.bind(this), REDRAW_MILLISECONDS).unref();
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#erase();
  }

  /** Leaves the terminal to `task`, whose time does not count. */
  async hideDuring<Result>(task: () => Promise<Result>): Promise<Result> {
    this.#erase();
    this.#isHidden = true;
    const result = await task();
    this.#isHidden = false;
    this.#startedAt = Date.now();
    return result;
  }

  #draw(): void {
    const elapsed = Date.now() - this.#startedAt;
    if (this.#isHidden || elapsed < QUIET_MILLISECONDS) return;
    const [oldest = ""] = this.#running;
    const text = `Walking: ${this.#finished} of ${this.#total} steps, ${Math.floor(elapsed / 1000)} s  ${oldest}`;
    // A line that wraps cannot be erased.
    this.#terminal.write(ERASE_LINE + printable(text).slice(0, (this.#terminal.columns ?? 80) - 1));
    this.#isDrawn = true;
  }

  #erase(): void {
    if (this.#isDrawn) this.#terminal.write(ERASE_LINE);
    this.#isDrawn = false;
  }
}
