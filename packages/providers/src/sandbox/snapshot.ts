import type { WasmMemory } from "./webassembly";

/** The addresses of an engine's C stack, which holds nothing between calls. Its heap lies above. */
export interface StackArea {
  readonly start: number;
  readonly end: number;
}

const EMPTY_BLOCK = new Uint8Array(4096);

/**
 * The whole state of an idle engine. Restoring it takes microseconds, where building an engine takes milliseconds.
 * The allocator's records are part of it, so restoring also frees all that was allocated since.
 */
export class Snapshot {
  readonly #memory: WasmMemory;
  readonly #heapStart: number;
  readonly #statics: Uint8Array;
  readonly #heap: Uint8Array;

  constructor(memory: WasmMemory, stack: StackArea) {
    const bytes = new Uint8Array(memory.buffer);
    this.#memory = memory;
    this.#heapStart = stack.end;
    this.#statics = bytes.slice(0, stack.start);
    this.#heap = bytes.slice(stack.end, endOfHeap(bytes));
  }

  restore(): void {
    const bytes = new Uint8Array(this.#memory.buffer);
    bytes.set(this.#statics);
    bytes.set(this.#heap, this.#heapStart);
  }
}

/** The allocator ends its heap with a marker that is not zero, so nothing past the last such byte is in use. */
function endOfHeap(bytes: Uint8Array): number {
  let end = bytes.length;
  while (EMPTY_BLOCK.length < end && Buffer.compare(bytes.subarray(end - EMPTY_BLOCK.length, end), EMPTY_BLOCK) === 0) {
    end -= EMPTY_BLOCK.length;
  }
  return end;
}
