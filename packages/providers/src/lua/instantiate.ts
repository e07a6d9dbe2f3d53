import { readFileSync } from "node:fs";
import type { Limits } from "@tfwalk/core/limits";
import { lazy } from "@tfwalk/hcl/lazy";
import { outOfMemory } from "../sandbox/watchdog";
import { PAGE_SIZE, wasm } from "../sandbox/webassembly";
import type { LuaApi } from "./c-api";

// Only wasmoon's binary is used. Its loader needs import(), which a plain jest lacks, and gives Lua a clock and files.
const compiledLua = lazy(() => new wasm.Module(readFileSync(require.resolve("wasmoon/dist/glue.wasm"))));

/** How C's longjmp, and so a Lua error, unwinds. Any other exception passes through `pcall`. */
const LONG_JUMP = new Error("longjmp");

/** A Lua whose every system call is answered here, so that it has nothing to reach and runs alike each time. */
export function instantiateLua(limits: Limits): LuaApi {
  const system = new Map<string, unknown>([
    ["invoke_vii", callProtected],
    ["_emscripten_throw_longjmp", longJump],
    ["emscripten_resize_heap", growMemory],
    // An empty environment, and a clock that stands still: Lua seeds its hashes from the time.
    ["environ_sizes_get", () => 0],
    ["environ_get", () => 0],
    ["emscripten_date_now", () => 0],
  ]);
  const imports: Record<string, Record<string, unknown>> = {};
  for (const { module, name } of wasm.Module.imports(compiledLua())) {
    (imports[module] ??= {})[name] = system.get(name) ?? forbidden(name);
  }
  const api = new wasm.Instance(compiledLua(), imports).exports as LuaApi;
  const maxSize = api.memory.buffer.byteLength + limits.scriptMemory;
  api.emscripten_stack_init();
  api.__wasm_call_ctors();
  return api;

  function callProtected(pointer: number, first: number, second: number): void {
    const stack = api.stackSave();
    try {
      api.__indirect_function_table.get(pointer)(first, second);
    } catch (error) {
      api.stackRestore(stack);
      if (error !== LONG_JUMP) throw error;
      api.setThrew(1, 0);
    }
  }

  function growMemory(signedSize: number): boolean {
    const size = api.memory.buffer.byteLength;
    if (signedSize >>> 0 > Math.min(maxSize, 2 ** 30)) throw outOfMemory(limits);
    api.memory.grow(Math.ceil((Math.min(maxSize, 2 ** 30, 2 * signedSize) - size) / PAGE_SIZE));
    return true;
  }
}

function longJump(): never {
  throw LONG_JUMP;
}

function forbidden(name: string): () => never {
  return () => {
    throw new Error(`Lua called ${name}, which the sandbox does not provide`);
  };
}

// prettier-ignore
const HOOK_ADAPTER = Uint8Array.of(
  0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0, // a WebAssembly module
  1, 6, 1, 0x60, 2, 0x7f, 0x7f, 0, // with one type, (i32, i32) -> (),
  2, 7, 1, 1, 0x6d, 1, 0x66, 0, 0, // that imports m.f of that type
  7, 5, 1, 1, 0x66, 0, 0, // and exports it as f
);

/** Gives `hook` a C function pointer. The table of those takes only functions that a module exports. */
export function addHook(api: LuaApi, hook: (state: number, record: number) => void): number {
  const { f } = new wasm.Instance(new wasm.Module(HOOK_ADAPTER), { m: { f: hook } }).exports as { f: unknown };
  return api.__indirect_function_table.grow(1, f);
}
