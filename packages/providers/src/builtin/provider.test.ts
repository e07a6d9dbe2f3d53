import { defaultLanguageLimits } from "@tfwalk/hcl/limits";
import { stringValue } from "@tfwalk/hcl/values/value";
import { builtinProvider } from "./provider";

const functions = builtinProvider({ limits: defaultLanguageLimits }).functions();

test.each([
  ["encode_expr", "for", true],
  ["encode_expr", "a".repeat(1000), false],
  ["decode_tfvars", 'id = "4e1f"', true],
  ["decode_tfvars", "a = [for b in [1] : b]", false],
  ["decode_tfvars", "a = 1.5e9999", false],
])("%s, case %#, is left out of the memo only if it is quick", (name, text, isQuick) => {
  const { call, callIfQuick } = functions.get(name);
  const args = [stringValue(text)];
  expect(callIfQuick(args)).toEqual(isQuick ? call(args) : undefined);
});
