import { refusal, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Resolution } from "@tfwalk/hcl/eval/scope";
import type { Traversal } from "@tfwalk/hcl/syntax/ast";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { EPHEMERAL } from "@tfwalk/hcl/values/marks";
import { boolValue, numberValue, stringValue, type Value } from "@tfwalk/hcl/values/value";
import type { Meaning } from "../addresses/subject";
import type { Config } from "../config/model";
import type { BlockNames, InstanceScope } from "./instance-scope";
import type { ModuleInstance } from "./module-instance";
import { PLACEHOLDER } from "./unknowns";

/** Resolves the names that no block declares. OpenTofu checks them before it evaluates, so `try` catches no mistake here. */
export function resolveContextual(
  name: Extract<Meaning, { kind: "context" }>["name"],
  { steps, range }: Traversal,
  { instance, names }: InstanceScope,
  config: Config,
): Resolution | Diagnostic {
  const attribute = steps[0]?.kind === "attribute" ? steps[0].name : "";
  switch (name) {
    case "self":
      if (names.self !== undefined) return { value: names.self, consumed: 0 };
      return refusal(
        'Invalid "self" reference',
        "self exists only in provisioners, connections and postconditions.",
        range,
      );
    case "count":
      return afterAttribute(countValue(attribute, names, range));
    case "each":
      return afterAttribute(eachValue(attribute, names, range));
    case "path":
      return afterAttribute(pathValue(attribute, instance, config) ?? noSuch(name, "module, root and cwd", range));
    case "terraform":
    case "tofu":
      return afterAttribute(runValue(attribute, config) ?? noSuch(name, "workspace and applying", range));
  }
}

function afterAttribute(found: Value | Diagnostic): Resolution | Diagnostic {
  return "severity" in found ? found : { value: found, consumed: 1 };
}

function noSuch(name: string, attributes: string, range: Range): Diagnostic {
  return refusal(`Invalid "${name}" attribute`, `${name} has only ${attributes}.`, range);
}

function countValue(attribute: string, { repetition, iteration }: BlockNames, range: Range): Value | Diagnostic {
  if (attribute !== "index") return noSuch("count", "index", range);
  if (repetition !== "count") {
    const detail = "count.index exists only in a resource or module block that sets count.";
    return refusal('Reference to "count" in non-counted context', detail, range);
  }
  return typeof iteration?.key === "number" ? numberValue(iteration.key) : PLACEHOLDER;
}

function eachValue(attribute: string, { repetition, iteration }: BlockNames, range: Range): Value | Diagnostic {
  if (attribute !== "key" && attribute !== "value") return noSuch("each", "key and value", range);
  if (repetition !== "for_each") {
    const summary =
      attribute === "key"
        ? 'Reference to "each" in context without for_each'
        : "each.value cannot be used in this context";
    return refusal(summary, `each.${attribute} exists only in a block that sets for_each.`, range);
  }
  if (iteration?.key === undefined) return PLACEHOLDER;
  if (attribute === "value") return iteration.value ?? PLACEHOLDER;
  return typeof iteration.key === "string" ? stringValue(iteration.key) : numberValue(iteration.key);
}

function pathValue(attribute: string, { tree }: ModuleInstance, config: Config): Value | undefined {
  if (attribute === "module") return stringValue(tree.module.directory);
  if (attribute === "root") return stringValue(config.root.module.directory);
  return attribute === "cwd" ? stringValue(config.directory.replaceAll("\\", "/")) : undefined;
}

function runValue(attribute: string, config: Config): Value | undefined {
  if (attribute === "workspace") return stringValue(config.workspace);
  return attribute === "applying" ? withMarks(boolValue(false), EPHEMERAL) : undefined;
}
