import { defaultLimits } from "@tfwalk/core/limits";
import { impliedType } from "@tfwalk/core/schemas/implied-type";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { valueFromData, valueToData } from "@tfwalk/hcl/values/data";
import { formatNumber, parseNumber } from "@tfwalk/hcl/values/number";
import { dynamicType, numberType } from "@tfwalk/hcl/values/type";
import { typeFromJson, typeToJson } from "@tfwalk/hcl/values/type-json";
import { numberValue, unknownValue } from "@tfwalk/hcl/values/value";
import fc from "fast-check";
import { parseHandshake } from "../client/handshake";
import { decodeValue } from "./decode-value";
import { encodeValue } from "./encode-value";
import { methods, schema } from "./messages";
import { schemaFromWire } from "./schema";
import { signatureFromWire } from "./signature";
import { frame, unframe } from "./transport";

const SEEDED = { seed: 5, numRuns: 500 };
const ORIGIN = { subject: "x", reason: "is not known", offline: false };
const hex = (bytes) => Buffer.from(bytes).toString("hex");
const decode = (msgpack, type, limits = defaultLimits) => decodeValue({ msgpack, json: [] }, type, ORIGIN, limits);
const decodeHex = (text, type) => decode(Buffer.from(text, "hex"), typeFromJson(type));

test.each([
  ["7", "07"],
  ["-33", "d0df"],
  ["4294967296", "cf0000000100000000"],
  ["-9223372036854775808", "d38000000000000000"],
  ["9223372036854775808", `b3${hex("9223372036854775808")}`],
  ["0.5", "cb3fe0000000000000"],
  ["0.1", `a3${hex("0.1")}`],
  ["-Inf", "cbfff0000000000000"],
])("the number %s keeps every digit", (digits, encoded) => {
  expect(hex(encodeValue(numberValue(parseNumber(digits)), numberType).msgpack)).toBe(encoded);
  expect(formatNumber(decodeHex(encoded, "number").value)).toBe(digits);
});

test.each([
  ["an empty message is null", "", "string", { kind: "null" }],
  ["an extension is unknown", "d40000", "string", { kind: "unknown", origin: ORIGIN }],
  ["a refined unknown is unknown", "c7030c8101c2", "string", { kind: "unknown" }],
  ["a dynamic value brings its type", `92c406${hex('"bool"')}c3`, "dynamic", { kind: "bool", value: true }],
  ["a set loses its repeats", "93020102", ["set", "number"], { kind: "set", items: [{ value: 1 }, { value: 2 }] }],
])("%s", (_, encoded, type, expected) => {
  expect(decodeHex(encoded, type)).toMatchObject(expected);
});

test.each([
  ["a value of another type", "c3", "string"],
  ["an object that lacks an attribute", "80", ["object", { a: "bool" }]],
  ["a tuple of the wrong length", "90", ["tuple", ["bool"]]],
  ["a key that is a number", "8101c3", ["map", "bool"]],
  ["an array that claims four billion items", "ddffffffff", ["list", "bool"]],
  ["NaN", "cb7ff8000000000000", "number"],
])("%s is an error", (_, encoded, type) => {
  expect(() => decodeHex(encoded, type)).toThrow(ValueError);
});

test("endless nesting is refused", () => {
  expect(() => decodeHex(`${`92c409${hex('"dynamic"')}`.repeat(20_000)}c0`, "dynamic")).toThrow(Refusal);
});

const data = fc.oneof(
  fc.jsonValue({ stringUnit: "grapheme" }).map((json) => JSON.parse(JSON.stringify(json))),
  fc.bigInt(),
  fc.constant(JSON.parse('{"__proto__": {"": [1]}}')),
);

test("any value comes back as it was sent", () => {
  fc.assert(
    fc.property(data, (sent) => {
      const value = valueFromData(sent, defaultLimits);
      const received = decode(encodeValue(value, dynamicType).msgpack, dynamicType);
      expect(JSON.stringify(valueToData(received))).toBe(JSON.stringify(valueToData(value)));
      expect(typeToJson(received.type)).toEqual(typeToJson(value.type));
    }),
    SEEDED,
  );
});

const SCHEMA = methods.getProviderSchema.response.encode({
  provider: {
    block: {
      attributes: [{ name: "a", nested: { nesting: 2, attributes: [{ name: "b", type: '"bool"', required: true }] } }],
      blocks: [
        { name: "c", nesting: 3, block: { attributes: [{ name: "d", type: '"string"' }] } },
        { name: "e", nesting: 2, block: { attributes: [{ name: "f", type: '"dynamic"' }] } },
      ],
    },
  },
  functions: [{ key: "f", value: { parameters: [{ name: "p", type: '"string"' }], returns: { type: '"bool"' } } }],
});

function readSchema(body) {
  const { provider, functions } = methods.getProviderSchema.response.decode(unframe(body));
  for (const { value } of functions) signatureFromWire(value);
  return impliedType(schemaFromWire(provider.block));
}

test("nested attributes and blocks shape a provider's configuration", () => {
  expect(typeToJson(readSchema(frame(SCHEMA)))).toEqual([
    "object",
    { a: ["list", ["object", { b: "bool" }]], c: ["set", ["object", { d: "string" }]], e: "dynamic" },
  ]);
});

/** Random bytes rarely pass the first check, so these are sound bytes with a few changed, and perhaps cut short. */
function damaged(sound) {
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 });
  return fc.tuple(sound, changes, fc.option(fc.nat(), { freq: 2 })).map(([bytes, edits, cut]) => {
    const copy = Buffer.from(bytes);
    for (const [at, byte] of edits) copy[at % copy.length] = byte;
    return cut === null ? copy : copy.subarray(0, cut % copy.length);
  });
}

test.each([
  [
    "value",
    data.map((sent) => encodeValue(valueFromData(sent, defaultLimits), dynamicType).msgpack),
    (bytes) => decode(bytes, dynamicType),
  ],
  ["schema", fc.constant(SCHEMA), (bytes) => readSchema(frame(bytes))],
  ["frame", fc.constant(frame(SCHEMA)), readSchema],
  ["handshake", fc.constant(Buffer.from("1|6|tcp|127.0.0.1:1234|grpc|")), (bytes) => parseHandshake(String(bytes))],
])("a damaged %s is read or rejected, and never crashes its decoder", (_, sound, read) => {
  const outcomes = new Set();
  fc.assert(
    fc.property(damaged(sound), (bytes) => {
      try {
        read(bytes);
        outcomes.add("read");
      } catch (error) {
        if (!(error instanceof ValueError || error instanceof Refusal)) throw error;
        outcomes.add("rejected");
      }
    }),
    SEEDED,
  );
  expect(outcomes).toEqual(new Set(["read", "rejected"]));
});

test.each([
  ["a binary string is text", `c402${hex("é")}`, "string", "é"],
  ["a binary key is text", `81c401${hex("a")}c3`, ["map", "bool"], { a: true }],
  ["a type may be a string", `92a6${hex('"bool"')}c3`, "dynamic", true],
  ["an unknown that is refined to null is null", "c7030c8101c3", "string", null],
])("%s", (_, encoded, type, data) => {
  expect(valueToData(decodeHex(encoded, type))).toEqual(data);
});

test.each([
  ["string", { notNull: true, prefix: "ab" }, `c7070c8201c202a2${hex("ab")}`],
  [
    "number",
    { lower: { value: 1, inclusive: true }, upper: { value: 9, inclusive: false } },
    "c7090c82039201c3049209c2",
  ],
  [["list", "bool"], { minLength: 1, maxLength: 3 }, "c7050c8205010603"],
])("an unknown %j keeps its refinements both ways", (json, refinements, encoded) => {
  const type = typeFromJson(json);
  expect(hex(encodeValue(unknownValue(type, ORIGIN, refinements), type).msgpack)).toBe(encoded);
  expect(decodeHex(encoded, json).refinements).toEqual(refinements);
});

test.each([
  [5, "5001"],
  [6, "5801"],
])("protocol %i has its own field for write-only attributes", (_, flag) => {
  const attribute = `0a01${hex("a")}1208${hex('"string"')}${flag}`;
  const { block } = schema.decode(Buffer.from(`1211120f${attribute}`, "hex"));
  expect(schemaFromWire(block).attributes.get("a").writeOnly).toBe(true);
});
