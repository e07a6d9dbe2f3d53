import { ownSecrets } from "@tfwalk/core/config/secret-ranges";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Body } from "@tfwalk/hcl/syntax/ast";
import { walk, type Syntax } from "@tfwalk/hcl/syntax/walk";

/** The arguments of Terragrunt's files and of tfwalk.hcl that a sensitive variable or a backend may take. */
const GIVES_VALUES = new Set(["inputs", "env_vars", "variables", "backend_config"]);

/** The strings and numbers in some syntax, but for the keys of objects. */
export function valueLiteralsIn(syntax: Syntax): Range[] {
  const ranges: Range[] = [];
  const keys = new Set<unknown>();
  walk(syntax, {
    expression(part) {
      if (part.kind === "object") for (const { key } of part.items) keys.add(key);
      if ((part.kind === "string" || part.kind === "number") && !keys.has(part)) ranges.push(part.range);
    },
  });
  return ranges;
}

/** What to mask in a file that gives values to a root module. It cannot tell which of them are sensitive. */
export function givenLiterals(body: Body): Range[] {
  const secrets = [ownSecrets(body)];
  walk(body, {
    attribute(attribute) {
      if (GIVES_VALUES.has(attribute.name)) secrets.push(valueLiteralsIn(attribute));
      return false;
    },
  });
  return secrets.flat();
}

export function concealGivenValues(body: Body): void {
  body.range.source.conceal(() => givenLiterals(body));
}
