import type { Line } from "./line";

/** Where a run spent its time, from the start of the process. */
export class Timings {
  readonly #laps: { readonly name: string; readonly milliseconds: number }[] = [];
  #elapsed = 0;

  /** Gives a name to the time since the last lap. */
  lap(name: string): void {
    const now = process.uptime() * 1000;
    this.#laps.push({ name, milliseconds: now - this.#elapsed });
    this.#elapsed = now;
  }

  lines(): Line[] {
    const rows = [...this.#laps, { name: "total", milliseconds: this.#elapsed }];
    return [
      "",
      "Timings:",
      ...rows.map(({ name, milliseconds }) => `  ${name.padEnd(8)} ${milliseconds.toFixed(0).padStart(6)} ms`),
    ];
  }
}
