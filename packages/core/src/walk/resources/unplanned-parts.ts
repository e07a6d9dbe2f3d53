import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { NOT_NULL, unknownValue } from "@tfwalk/hcl/values/value";
import type { Resource } from "../../config/model";
import type { InstanceScope } from "../../evaluation/instance-scope";
import { PLACEHOLDER } from "../../evaluation/unknowns";
import { impliedType } from "../../schemas/implied-type";
import { checkProvisioner } from "../../schemas/provisioners";
import type { ResourceSchema } from "../../schemas/schema";
import { checkIgnoredPaths } from "../../schemas/traversal";
import { decodeOptions, evaluateWritten } from "./written";

/**
 * Checks once what no instance evaluates: `ignore_changes`, the provisioners, and the whole body where there is no
 * instance. `standIn` gives a scope in which every name is unknown.
 */
export function checkUnplannedParts(
  resource: Resource,
  schema: ResourceSchema | undefined,
  standIn: () => InstanceScope,
  hasInstances: boolean,
): Diagnostic[] {
  const { ignoreChanges, provisioners, connection, range } = resource;
  const diagnostics =
    schema === undefined || ignoreChanges === "all" || ignoreChanges.length === 0
      ? []
      : checkIgnoredPaths(schema.block, ignoreChanges, range);
  if (hasInstances && provisioners.length === 0) return diagnostics;

  const scope = standIn().with({ repetition: resource.repetition?.kind });
  const self =
    schema === undefined ? PLACEHOLDER : unknownValue(impliedType(schema.block), PLACEHOLDER.origin, NOT_NULL);
  const withSelf = scope.with({ self });
  for (const provisioner of provisioners)
    diagnostics.push(...checkProvisioner(provisioner, connection, decodeOptions(withSelf)));
  if (hasInstances) return diagnostics;

  evaluateWritten(resource, schema, scope, diagnostics);
  for (const { condition } of resource.preconditions) diagnostics.push(...scope.evaluate(condition).diagnostics);
  for (const { condition } of resource.postconditions) diagnostics.push(...withSelf.evaluate(condition).diagnostics);
  return diagnostics;
}
