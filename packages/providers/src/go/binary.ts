import { BinaryReader, BinaryWriter } from "@bufbuild/protobuf/wire";
import { PAGE_SIZE } from "../sandbox/webassembly";

const HEADER_LENGTH = 8;
const SECTIONS = { memory: 5, global: 6, export: 7 } as const;
const EXPORTED_GLOBAL = 3;
const HAS_MAXIMUM = 1;
const MAX_PAGES = 2 ** 16;
/** This much of the memory that a module starts with does not count against its room. */
const STATIC_PAGES = 512;
/** Go has eight. */
const MAX_GLOBALS = 100;

/** Before its index, in the name under which each global is exported. */
export const GLOBAL_PREFIX = "tfwalk-global-";

/**
 * Rewrites a module so that its memory can grow by `room` bytes at most, and so that it exports its globals, which a
 * snapshot needs. Go can be told neither. WebAssembly writes its numbers as protocol buffers do. Throws if the bytes are
 * malformed.
 */
export function confineModule(bytes: Uint8Array, room: number): Uint8Array {
  const reader = new BinaryReader(bytes.subarray(HEADER_LENGTH));
  const writer = new BinaryWriter().raw(bytes.subarray(0, HEADER_LENGTH));
  let globals = 0;
  while (reader.pos < reader.len) {
    const [id, section] = [reader.uint32(), reader.bytes()];
    if (id === SECTIONS.global) globals = new BinaryReader(section).uint32();
    if (id === SECTIONS.memory) writer.uint32(id).bytes(cappedMemory(section, room));
    else writer.uint32(id).bytes(id === SECTIONS.export ? withGlobals(section, globals) : section);
  }
  return writer.finish();
}

/** Declares one memory, so a module that has more no longer compiles. */
function cappedMemory(section: Uint8Array, room: number): Uint8Array {
  const reader = new BinaryReader(section);
  const [, , initial] = [reader.uint32(), reader.uint32(), reader.uint32()];
  const maximum = Math.min(MAX_PAGES, Math.ceil(room / PAGE_SIZE) + Math.min(initial, STATIC_PAGES));
  return new BinaryWriter().uint32(1).uint32(HAS_MAXIMUM).uint32(initial).uint32(maximum).finish();
}

function withGlobals(section: Uint8Array, globals: number): Uint8Array {
  const reader = new BinaryReader(section);
  if (globals > MAX_GLOBALS) throw new RangeError("too many globals");
  const writer = new BinaryWriter().uint32(reader.uint32() + globals).raw(section.subarray(reader.pos));
  for (let index = 0; index < globals; index++)
    writer.string(`${GLOBAL_PREFIX}${index}`).uint32(EXPORTED_GLOBAL).uint32(index);
  return writer.finish();
}
