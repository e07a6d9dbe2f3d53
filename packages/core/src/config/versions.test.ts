import { formatConstraints, parseConstraints } from "./versions";

test("constraints are spelt as OpenTofu spells them in a plan", () => {
  const written = "!=0.3, <2, >=0.9,>0.9, ~> 0.14, ~>0.14.0, =0.14, ~> 0, >= 0.9.0, <=0.14";
  expect(formatConstraints(parseConstraints(written))).toBe(
    "~> 0.0, != 0.3.0, > 0.9.0, >= 0.9.0, 0.14.0, ~> 0.14.0, ~> 0.14, <= 0.14.0, < 2.0.0",
  );
});
