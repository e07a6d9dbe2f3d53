import { isUtf8 } from "node:buffer";
import type { Limits } from "@tfwalk/core/limits";
import { scriptError } from "../sandbox/outcome";
import { Snapshot } from "../sandbox/snapshot";
import { outOfMemory } from "../sandbox/watchdog";
import { LIBRARIES, LuaType, type LuaApi } from "./c-api";
import { instantiateLua } from "./instantiate";
import { PRELUDE } from "./prelude";

/** Where the prelude's results stay on the stack. */
export const Slot = { describeError: 1, listFunctions: 2, globals: 3, linearBuiltins: 4, tableBuiltins: 5 } as const;

const LUA_ERRMEM = 4;

/** One Lua state with the sandbox's globals. Nothing here limits time. */
export class LuaMachine {
  readonly api: LuaApi;
  readonly state: number;
  readonly #limits: Limits;
  /** Room for the length that `lua_tolstring` reports. */
  readonly #lengthPointer: number;
  #bytes: Buffer = Buffer.alloc(0);

  constructor(limits: Limits) {
    const api = instantiateLua(limits);
    this.api = api;
    this.#limits = limits;
    this.#lengthPointer = api.malloc(4);
    this.state = api.luaL_newstate();
    this.pushChunk(PRELUDE, "sandbox");
    for (const library of LIBRARIES) api[`luaopen_${library}`](this.state);
    this.#check(api.lua_pcallk(this.state, LIBRARIES.length, Object.keys(Slot).length, 0, 0, 0));
  }

  /** The machine's memory. Growing it empties the view that was taken before. */
  get bytes(): Buffer {
    if (this.#bytes.length === 0) this.#bytes = Buffer.from(this.api.memory.buffer);
    return this.#bytes;
  }

  snapshot(): Snapshot {
    const { api } = this;
    return new Snapshot(api.memory, { start: api.emscripten_stack_get_end(), end: api.emscripten_stack_get_base() });
  }

  /** Works even after an exception left the machine in the middle of a call. */
  restore(snapshot: Snapshot): void {
    this.api.stackRestore(this.api.emscripten_stack_get_base());
    snapshot.restore();
  }

  /** Compiles source text, never bytecode, which could break out of the sandbox. */
  pushChunk(code: string, name: string): void {
    // As the lua command does, skip a byte order mark and a #! line.
    const text = code.replace(/^\ufeff?(#[^\r\n]*)?/, "");
    const [pointer, size] = [this.allocate(text), Buffer.byteLength(text)];
    this.#check(this.api.luaL_loadbufferx(this.state, pointer, size, this.allocate(`=${name}`), this.allocate("t")));
    this.api.free(pointer);
  }

  /** Replaces a function and its arguments, on top of the stack, with its first result. */
  call(argumentCount: number): void {
    this.#check(this.api.lua_pcallk(this.state, argumentCount, 1, Slot.describeError, 0, 0));
  }

  pushText(text: string): void {
    const pointer = this.allocate(text);
    this.api.lua_pushlstring(this.state, pointer, Buffer.byteLength(text));
    this.api.free(pointer);
  }

  /** The string at `index`, or undefined if it is not UTF-8. */
  readText(index: number): string | undefined {
    const bytes = this.#readBytes(index);
    return isUtf8(bytes) ? bytes.toString() : undefined;
  }

  /** Gives a C string. */
  allocate(text: string): number {
    const size = Buffer.byteLength(text);
    const pointer = this.api.malloc(size + 1);
    this.bytes.write(text, pointer, size);
    this.bytes[pointer + size] = 0;
    return pointer;
  }

  /** Calls `visit` with each key of a table at -2 on the stack, and its value at -1. */
  forEachEntry(table: number, visit: () => void): void {
    this.api.lua_pushnil(this.state);
    while (this.api.lua_next(this.state, table) !== 0) {
      visit();
      this.pop();
    }
  }

  pop(): void {
    this.api.lua_settop(this.state, -2);
  }

  #readBytes(index: number): Buffer {
    const pointer = this.api.lua_tolstring(this.state, index, this.#lengthPointer);
    return this.bytes.subarray(pointer, pointer + this.bytes.readUInt32LE(this.#lengthPointer));
  }

  #check(status: number): void {
    if (status === 0) return;
    if (status === LUA_ERRMEM) throw outOfMemory(this.#limits);
    const hasMessage = this.api.lua_type(this.state, -1) === LuaType.string;
    throw scriptError(hasMessage ? this.#readBytes(-1).toString() : "the script failed without a message");
  }
}
