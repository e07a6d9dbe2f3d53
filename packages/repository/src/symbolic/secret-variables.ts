import type { Config } from "@tfwalk/core/config/model";
import { changeParts } from "@tfwalk/core/schemas/parts";
import { isLikelySecret } from "@tfwalk/core/state/likely-secrets";
import type { MarkVariable } from "@tfwalk/core/walk/variables";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { LIKELY_SECRET } from "@tfwalk/hcl/values/marks";
import type { Value } from "@tfwalk/hcl/values/value";

/**
 * Marks a variable that the `other` revision calls sensitive, or that has a name such as `db_password`, so that what is
 * computed from it is hidden too.
 */
export function secretVariableMarker(other: Config): MarkVariable {
  return (value, { name, sensitive }, { path }) => {
    if (sensitive || value.kind === "null") return value;
    if (other.modules.get(path)?.module.variables.get(name)?.sensitive === true) return withMarks(value, LIKELY_SECRET);
    return namesSecret(name) ? withSecretText(value) : value;
  };
}

/** Whether the name of a variable or an output says that it is itself a secret. */
export function namesSecret(name: string): boolean {
  return isLikelySecret(name, "") && /(passw(or)?d|passphrase|token|secret|key)$/i.test(name);
}

/** Empty text is no secret, and neither is a switch such as `create_secret`. */
function withSecretText(value: Value): Value {
  if (value.kind !== "string") return changeParts(value, withSecretText);
  return ["", "true", "false"].includes(value.value) ? value : withMarks(value, LIKELY_SECRET);
}
