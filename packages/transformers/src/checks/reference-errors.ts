import { formatReferenceable, type DeclaredSubject, type Reference } from "@tfwalk/core/addresses/reference";
import { formatResource } from "@tfwalk/core/addresses/resource";
import { findResource } from "@tfwalk/core/config/find-resource";
import type { Declaration, Module, Resource } from "@tfwalk/core/config/model";
import { declarationOf, type GraphNode } from "@tfwalk/core/nodes/capabilities";
import type { WrittenReference } from "@tfwalk/core/references/scan";
import { findFunction, findLibrary } from "@tfwalk/core/symbols/table";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";

const MAY_NAME_ITSELF = new Set(["depends_on", "provisioner", "destroy-provisioner", "replace_triggered_by", "import"]);

/** Like `didYouMean`. */
export type Suggest = (name: string, candidates: Iterable<string>, prefix?: string) => string;

/** A reference, with the node that holds it and the module whose names it uses. */
export interface Use {
  readonly reference: Reference & Partial<Pick<WrittenReference, "followedBy">>;
  readonly node: GraphNode;
  readonly module: Module;
}

/**
 * A quick test that spares most references `errorOf`, so it must pass none that is wrong there. `declaration` is what
 * the reference names. The caller rules out a reference to itself.
 */
export function isPlainlyRight(reference: Use["reference"], declaration: Declaration | undefined): boolean {
  if (declaration?.kind !== "resource") return declaration !== undefined;
  const { followedBy, via } = reference;
  const wrongStep = declaration.repetition === undefined ? "index" : "attribute";
  return (
    declaration.check === undefined &&
    via === undefined &&
    followedBy !== wrongStep &&
    declaration.repetition?.kind !== "enabled"
  );
}

/** What OpenTofu rejects before it evaluates, and so also inside `try` and in a branch that is not taken. */
export function errorOf(use: Use, suggest: Suggest): Diagnostic | undefined {
  const { reference, node, module } = use;
  const { subject, range } = reference;
  switch (subject.kind) {
    case "function":
      if (subject.function.kind === "provider") return undefined;
      return onlyError(findFunction(module.libraries, subject.function, range));
    case "symbols":
      return onlyError(findLibrary(module.libraries, subject.name, range));
    case "variable":
      if (module.variables.has(subject.name)) return undefined;
      return undeclared("input variable", subject, suggest(subject.name, module.variables.keys(), "var."), range);
    case "local": {
      const local = module.locals.get(subject.name);
      if (local === undefined)
        return undeclared("local value", subject, suggest(subject.name, module.locals.keys(), "local."), range);
      if (declarationOf(node) !== local) return undefined;
      return error("Self-referencing local value", `local.${local.name} cannot be worked out from itself.`, range);
    }
    case "module":
    case "module-output": {
      const name = subject.kind === "module" ? subject.name : subject.module;
      if (module.moduleCalls.has(name)) return undefined;
      return undeclared("module", { kind: "module", name }, suggest(name, module.moduleCalls.keys(), "module."), range);
    }
    case "resource": {
      const resource = findResource(module, subject.resource);
      if (resource !== undefined)
        return selfReference(use, resource) ?? outOfScope(use, resource) ?? badAccess(use, resource);
      const name = formatResource(subject.resource);
      const near = module.resources.has(`data.${name}`)
        ? ` Did you mean data.${name}?`
        : suggest(name, module.resources.keys());
      return undeclared("resource", subject, near, range);
    }
  }
}

function onlyError(found: object | Diagnostic): Diagnostic | undefined {
  return "severity" in found ? found : undefined;
}

function undeclared(what: string, subject: DeclaredSubject, near: string, range: Range | undefined): Diagnostic {
  const advice = near === "" ? " Declare it, or correct the name." : near;
  return error(
    `Reference to undeclared ${what}`,
    `This module has no ${formatReferenceable(subject)}.${advice}`,
    range,
  );
}

function selfReference({ reference: { via, range }, node }: Use, resource: Resource): Diagnostic | undefined {
  if (declarationOf(node) !== resource) return undefined;
  if (via !== undefined && MAY_NAME_ITSELF.has(via)) return undefined;
  const summary =
    via === "precondition" || via === "postcondition" ? `Invalid reference in ${via}` : "Self-referential block";
  const advice = via === "postcondition" ? "Write self instead." : "Put what both places need in a local.";
  return error(summary, `${formatResource(resource.address)} cannot refer to itself. ${advice}`, range);
}

function outOfScope({ reference, node }: Use, { check, address }: Resource): Diagnostic | undefined {
  if (check === undefined) return undefined;
  const holder = declarationOf(node);
  if (holder?.kind === "check" && holder.name === check) return undefined;
  return error(
    "Reference to scoped resource",
    `${formatResource(address)} belongs to check.${check}, and only that check can read it. Move it out of the check.`,
    reference.range,
  );
}

function badAccess(
  { reference: { followedBy, via, range } }: Use,
  { repetition, address }: Resource,
): Diagnostic | undefined {
  const hasKeys = repetition !== undefined && repetition.kind !== "enabled";
  if (!hasKeys && followedBy !== "index" && via === undefined) return undefined;
  const name = formatResource(address);
  if (followedBy === "index" && !hasKeys && via !== "replace_triggered_by") {
    return error("Unexpected resource instance key", `${name} has no count or for_each, so drop the key.`, range);
  }
  if (followedBy !== "attribute") return undefined;
  if (via === "depends_on") {
    return error(
      "Invalid depends_on reference",
      `depends_on takes whole objects, not attributes. Write ${name}.`,
      range,
    );
  }
  if (!hasKeys) return undefined;
  const example = repetition.kind === "count" ? `${name}[0] or ${name}[*]` : `${name}["KEY"] or values(${name})[*]`;
  return error(
    "Missing resource instance key",
    `${name} has ${repetition.kind}, so choose instances before reading an attribute: ${example}.`,
    range,
  );
}
