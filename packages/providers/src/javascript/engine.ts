import { QuickJSFFI } from "@jitl/quickjs-singlefile-cjs-release-sync/ffi";
import loadModule from "@jitl/quickjs-singlefile-cjs-release-sync/emscripten-module";
import type { Limits } from "@tfwalk/core/limits";
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSContext } from "quickjs-emscripten-core";
import { Snapshot } from "../sandbox/snapshot";
import { PAGE_SIZE, wasm, type WasmMemory } from "../sandbox/webassembly";

/** The memory and the C stack that this build of QuickJS starts with. */
const INITIAL_PAGES = 256;
const STACK_SIZE = 5 * 2 ** 20;
/** The first allocation lies a little above the stack. A snapshot takes this much of each end, to be sure. */
const STACK_MARGIN = 16_384;
/** About 1,500 frames. With much more, Node's own stack would overflow first. */
const USABLE_STACK = 256 * 1024;
const MAX_PAGES = 2 ** 30 / PAGE_SIZE;

export interface Engine {
  readonly context: QuickJSContext;
  /** Whether an allocation failed since the last `restore`, even if the script caught the error. */
  ranOutOfMemory(): boolean;
  snapshot(): Snapshot;
  /** Ends every handle that is newer than the snapshot, so none needs disposing of. */
  restore(snapshot: Snapshot): void;
}

/** A QuickJS with a WebAssembly instance of its own. */
export async function newEngine(limits: Limits): Promise<Engine> {
  let exhausted = false;
  const memory = cappedMemory(limits.scriptMemory, () => (exhausted = true));
  const variant = {
    type: "sync",
    importFFI: () => Promise.resolve(QuickJSFFI),
    importModuleLoader: () => Promise.resolve(loadModule),
  } as const;
  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory: memory }));
  // Any new value is the first allocation; a number needs no context.
  const heapStart: number = quickJs.getFFI().QTS_NewFloat64(0 as never, 0);
  const stack = { start: heapStart - STACK_SIZE + STACK_MARGIN, end: heapStart - STACK_MARGIN };
  const runtime = quickJs.newRuntime();
  runtime.setMaxStackSize(USABLE_STACK);
  runtime.setInterruptHandler(() => exhausted);
  return {
    context: runtime.newContext(),
    ranOutOfMemory: () => exhausted,
    snapshot: () => new Snapshot(memory, stack),
    restore(snapshot) {
      exhausted = false;
      snapshot.restore();
    },
  };
}

/**
 * QuickJS's own memory limit does not hold, so the memory itself is capped. It grows to the cap in one step, which
 * costs nothing until the pages are touched, so that what one call can have does not depend on the calls before it.
 */
function cappedMemory(bytes: number, onExhausted: () => void): WasmMemory {
  const maximum = Math.min(MAX_PAGES, INITIAL_PAGES + Math.ceil(bytes / PAGE_SIZE));
  const memory = new wasm.Memory({ initial: INITIAL_PAGES, maximum });
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    const left = maximum - memory.buffer.byteLength / PAGE_SIZE;
    if (pages > left) onExhausted();
    return grow(Math.max(pages, left));
  };
  return memory;
}
