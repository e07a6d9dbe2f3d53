import type { WasmMemory, WasmTable } from "../sandbox/webassembly";

/** What `lua_type` answers. */
export const LuaType = { nil: 0, boolean: 1, number: 3, string: 4, table: 5, function: 6 } as const;

export const LIBRARIES = ["base", "string", "table", "math", "utf8", "debug"] as const;

/** The exports of wasmoon's build of Lua 5.4 that are used here. The Lua manual describes the `lua` ones. */
export interface LuaApi extends Record<`luaopen_${(typeof LIBRARIES)[number]}`, (state: number) => number> {
  readonly memory: WasmMemory;
  readonly __indirect_function_table: WasmTable;
  __wasm_call_ctors(): void;
  emscripten_stack_init(): void;
  emscripten_stack_get_base(): number;
  emscripten_stack_get_end(): number;
  stackSave(): number;
  stackRestore(pointer: number): void;
  setThrew(threw: number, value: number): void;
  malloc(size: number): number;
  free(pointer: number): void;

  luaL_newstate(): number;
  luaL_loadbufferx(state: number, text: number, size: number, name: number, mode: number): number;
  lua_pcallk(state: number, args: number, results: number, handler: number, context: 0, continuation: 0): number;
  lua_sethook(state: number, hook: number, mask: number, count: number): void;
  lua_getinfo(state: number, what: number, record: number): number;
  lua_checkstack(state: number, slots: number): number;
  lua_gettop(state: number): number;
  lua_settop(state: number, index: number): void;
  lua_pushvalue(state: number, index: number): void;
  lua_pushnil(state: number): void;
  lua_pushboolean(state: number, value: number): void;
  lua_pushinteger(state: number, value: bigint): void;
  lua_pushnumber(state: number, value: number): void;
  lua_pushlstring(state: number, text: number, size: number): number;
  lua_createtable(state: number, items: number, entries: number): void;
  lua_rawset(state: number, table: number): void;
  lua_rawseti(state: number, table: number, key: bigint): void;
  lua_rawget(state: number, table: number): number;
  lua_rawlen(state: number, index: number): bigint;
  lua_getmetatable(state: number, index: number): number;
  lua_next(state: number, table: number): number;
  lua_type(state: number, index: number): number;
  lua_isinteger(state: number, index: number): number;
  lua_toboolean(state: number, index: number): number;
  lua_tointegerx(state: number, index: number, isNumber: 0): bigint;
  lua_tonumberx(state: number, index: number, isNumber: 0): number;
  lua_tolstring(state: number, index: number, size: number): number;
  lua_topointer(state: number, index: number): number;
  lua_tocfunction(state: number, index: number): number;
}
