import { withMarks } from "@tfwalk/hcl/values/marking";
import { LIKELY_SECRET } from "@tfwalk/hcl/values/marks";
import { lengthBounds } from "@tfwalk/hcl/values/unknown";
import type { Value } from "@tfwalk/hcl/values/value";
import { changeParts } from "../schemas/parts";

// A state does not mark every secret: not those of a data source, and none at all if it is old. Only a schema lists
// them. With none, names have to do.

const SECRET_NAME =
  /(^|_)(passwords?|passwd|passphrase|secrets?|tokens?|credentials?|plaintext|psk|(private|secret|access|api|account|auth|client|master|primary|secondary|shared|preshared|signing|license|instrumentation|encryption|customer)_?keys?|connection_strings?|conn_str|kube_?(admin_)?config)(_|$)/i;
/** Names such as `secret_arn` or `password_length` describe a secret, and are none. */
const ABOUT_A_SECRET =
  /_(ids?|arns?|names?|version|versions|type|length|policy|ttl|enabled|url|uri|endpoint|path|file|algorithm|status|units|validity|date|time|period|required)$|^(http|require|manage|generate|use|enable)_/i;
const SECRET_TYPE =
  /(^|_)(sensitive|secrets?|passwords?|token|credentials?|private_key|ssm_parameters?|random_bytes)(_|$)/;
/** The attributes in which such a type holds its payload. */
const PAYLOAD = /^(content|result|values?|data|payload|binary_data|base64|hex|bcrypt_hash)(_|$)/;

export function isLikelySecret(name: string, resourceType: string): boolean {
  return (
    (SECRET_NAME.test(name) && !ABOUT_A_SECRET.test(name)) || (PAYLOAD.test(name) && SECRET_TYPE.test(resourceType))
  );
}

/** Marks the parts of a stored attribute whose names, or whose resource's type, say that they are secrets. */
export function hideLikelySecrets(value: Value, name: string, resourceType = ""): Value {
  if (value.kind === "null" || value.kind === "bool" || value.kind === "number") return value;
  if (isLikelySecret(name, resourceType)) return isEmpty(value) ? value : withMarks(value, LIKELY_SECRET);
  return value.depth === 0 ? value : changeParts(value, (part, key) => hideLikelySecrets(part, String(key)));
}

function isEmpty(value: Value): boolean {
  return value.kind === "string" ? value.value === "" : value.depth > 0 && lengthBounds(value).maxLength === 0;
}
