import { ValueError } from "@tfwalk/hcl/diagnostics/failure";

/** Unwinds a library that ends its process, or asks for what the sandbox lacks. */
export class Exit extends ValueError {}

export interface Surroundings {
  memory(): DataView;
  print(text: string): void;
}

const ERRNO = { none: 0, badFile: 8, unsupported: 52 } as const;
const WALL_CLOCK = 0;
const TICK_NS = 1000n;

/**
 * The system that a Go library sees: no files, network, arguments or environment. Go's runtime needs a clock and a seed,
 * so it gets a wall clock that stands at zero, a count of ticks, and zeros while it starts.
 */
export class EmptySystem {
  /** The nanoseconds that have seemed to pass. It is part of a snapshot. */
  ticks = 0n;
  hasStarted = false;
  readonly #around: Surroundings;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  /** The WASI function of this name. */
  provide(name: string): (...args: never[]) => number {
    const memory = (): DataView => this.#around.memory();
    switch (name) {
      case "args_sizes_get":
      case "environ_sizes_get":
        return (count: number, size: number) => {
          for (const address of [count, size]) memory().setUint32(address >>> 0, 0);
          return ERRNO.none;
        };
      case "args_get":
      case "environ_get":
      case "sched_yield":
        return () => ERRNO.none;
      case "clock_time_get":
        return (clock: number, _: bigint, address: number) => {
          memory().setBigUint64(address >>> 0, clock === WALL_CLOCK ? 0n : (this.ticks += TICK_NS), true);
          return ERRNO.none;
        };
      case "poll_oneoff":
        return (subscription: number, _: number, __: number, count: number) => {
          // A sleep ends at once. Its length lies 24 bytes into the first subscription.
          this.ticks += memory().getBigUint64((subscription >>> 0) + 24, true);
          memory().setUint32(count >>> 0, 0);
          return ERRNO.none;
        };
      case "random_get":
        return () => {
          if (this.hasStarted) throw new Exit("a library has no source of randomness, since functions must be pure");
          // The first request is the runtime's own. Any other would pass zeros off as random.
          this.hasStarted = true;
          return ERRNO.none;
        };
      case "fd_write":
        return (file: number, vectors: number, count: number, written: number) =>
          this.#write(file, vectors >>> 0, count, written >>> 0);
      case "proc_exit":
        return (status: number) => {
          throw new Exit(`the library exited with status ${status}`);
        };
      default:
        return () => (name.startsWith("fd_") ? ERRNO.badFile : ERRNO.unsupported);
    }
  }

  #write(file: number, vectors: number, count: number, written: number): number {
    if (file !== 1 && file !== 2) return ERRNO.badFile;
    const memory = this.#around.memory();
    let total = 0;
    for (let index = 0; index < count; index++) {
      const [start, length] = [
        memory.getUint32(vectors + index * 8, true),
        memory.getUint32(vectors + index * 8 + 4, true),
      ];
      this.#around.print(Buffer.from(memory.buffer, start, length).toString());
      total += length;
    }
    memory.setUint32(written, total, true);
    return ERRNO.none;
  }
}
