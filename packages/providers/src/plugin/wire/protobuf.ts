import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";

/** A message on its way out, where any field may be left out. */
export type Draft<T> = T extends Uint8Array | string | number | boolean | undefined
  ? T
  : T extends readonly (infer Item)[]
    ? readonly Draft<Item>[]
    : { readonly [Name in keyof T]?: Draft<T[Name]> | undefined };

export interface Codec<T> {
  readonly wireType: WireType;
  /** What a field that was not sent reads as. */
  empty(): T;
  read(reader: BinaryReader): T;
  write(writer: BinaryWriter, value: never): unknown;
}

export interface Message<T> extends Codec<T> {
  /** Throws a ValueError if the bytes are malformed. Fields that are not declared are skipped unread. */
  decode(bytes: Uint8Array): T;
  encode(draft: Draft<T>): Uint8Array;
}

export type Decoded<Declared> = Declared extends Codec<infer T> ? T : never;

interface Field<T> {
  readonly number: number;
  readonly codec: Codec<unknown>;
  empty(): T;
}

export const text: Codec<string> = {
  wireType: WireType.LengthDelimited,
  empty: () => "",
  read: (reader) => reader.string(),
  write: (writer, value: string) => writer.string(value),
};

export const bytes: Codec<Uint8Array> = {
  wireType: WireType.LengthDelimited,
  empty: () => new Uint8Array(),
  read: (reader) => reader.bytes(),
  write: (writer, value: Uint8Array) => writer.bytes(value),
};

export const flag: Codec<boolean> = {
  wireType: WireType.Varint,
  empty: () => false,
  read: (reader) => reader.bool(),
  write: (writer, value: boolean) => writer.bool(value),
};

export const integer: Codec<number> = {
  wireType: WireType.Varint,
  empty: () => 0,
  read: (reader) => Number(reader.int64()),
  write: (writer, value: number) => writer.int64(value),
};

export function field<T>(number: number, codec: Codec<T>): Field<T> {
  return { number, codec, empty: () => codec.empty() };
}

export function optional<T>(number: number, codec: Codec<T>): Field<T | undefined> {
  return { number, codec, empty: () => undefined };
}

export function repeated<T>(number: number, codec: Codec<T>): Field<T[]> {
  return { number, codec, empty: () => [] };
}

/** For a message that contains itself. */
export function forward<T>(declared: () => Codec<T>): Codec<T> {
  return {
    wireType: WireType.LengthDelimited,
    empty: () => declared().empty(),
    read: (reader) => declared().read(reader),
    write: (writer, value) => declared().write(writer, value),
  };
}

export function message<T>(fields: { readonly [Name in keyof T]: Field<T[Name]> }): Message<T> {
  const declared = Object.entries<Field<unknown>>(fields);
  // Two fields may share a number if their wire types differ, as they do between protocols 5 and 6.
  const byTag = new Map(declared.map(([name, { number, codec }]) => [number * 8 + codec.wireType, { name, codec }]));
  const empty = (): Record<string, unknown> => Object.fromEntries(declared.map(([name, one]) => [name, one.empty()]));

  function read(encoded: Uint8Array): T {
    const decoded = empty();
    for (const reader = new BinaryReader(encoded); reader.pos < reader.len;) {
      const [number, wireType] = reader.tag();
      const known = byTag.get(number * 8 + wireType);
      if (known === undefined) {
        reader.skip(wireType, number);
        continue;
      }
      const earlier = decoded[known.name];
      if (Array.isArray(earlier)) earlier.push(known.codec.read(reader));
      else decoded[known.name] = known.codec.read(reader);
    }
    return decoded as T;
  }

  function encode(draft: unknown): Uint8Array {
    const writer = new BinaryWriter();
    for (const [name, { number, codec }] of declared) {
      for (const item of [(draft as Record<string, unknown>)[name] ?? []].flat()) {
        codec.write(writer.tag(number, codec.wireType), item as never);
      }
    }
    return writer.finish();
  }

  return {
    wireType: WireType.LengthDelimited,
    empty: () => empty() as T,
    read: (reader) => read(reader.bytes()),
    write: (writer, value) => writer.bytes(encode(value)),
    encode,
    decode: (encoded) => wellFormed("a message", () => read(encoded)),
  };
}

/** Runs a library's decoder, whose errors all mean that the input is malformed. */
export function wellFormed<T>(what: string, decode: () => T): T {
  try {
    return decode();
  } catch {
    throw new ValueError(`${what} is malformed`);
  }
}
