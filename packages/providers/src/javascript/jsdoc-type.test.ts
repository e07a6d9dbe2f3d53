import { formatType } from "@tfwalk/hcl/values/type-text";
import { typeFromJsDoc } from "./jsdoc-type";

test.each([
  ["boolean", "bool"],
  ["", "any"],
  ["Person", "any"],
  ["(string)[][]", "list(list(string))"],
  ["Set< number >", "set(number)"],
  ["Map<string[]>", "map(list(string))"],
  ["Map<string, number>", "map(any)"],
  ["{[key: string]: number;}", "map(number)"],
  ["{a: string; b: {c: number}}", "object({a=string,b=object({c=number})})"],
  [`{ 'a': string,\n b: [number, string], }`, "object({a=string,b=tuple([number,string])})"],
  ["{a?: string}", "any"],
])("{%s} is %s", (text, expected) => {
  expect(formatType(typeFromJsDoc(text)).replace(/\s/g, "")).toBe(expected);
});

test.each([
  ["string | null", "union"],
  ["{a: (string|number)[]}", "union"],
  ["[string, number]", "tuple"],
  [`string${"[]".repeat(100)}`, "levels"],
])("{%s} is rejected", (text, reason) => {
  expect(() => typeFromJsDoc(text)).toThrow(reason);
});
