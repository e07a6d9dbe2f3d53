import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StaticStep, Traversal } from "@tfwalk/hcl/syntax/ast";
import { literalKey } from "./parse-instance";
import type { DeclaredSubject } from "./reference";
import type { ResourceMode } from "./resource";

/** What a traversal means. `consumed` counts the steps that spell the subject; the rest read into its value. */
export type Meaning =
  | { readonly kind: "declared"; readonly subject: DeclaredSubject; readonly consumed: number }
  /** The scope of the walk gives these their meaning, and they make no edge. */
  | { readonly kind: "context"; readonly name: "count" | "each" | "self" | "path" | "terraform" | "tofu" }
  | { readonly kind: "malformed"; readonly diagnostic: Diagnostic };

export function subjectOf(traversal: Traversal): Meaning {
  const { name, steps } = traversal;
  switch (name) {
    case "var":
    case "symbols":
    case "local": {
      const member = nameOf(steps[0]);
      if (member === undefined) return incomplete(traversal, `${name}.NAME`);
      return declared({ kind: name === "var" ? "variable" : name, name: member }, 1);
    }
    case "module":
      return moduleSubject(traversal);
    case "resource":
      return prefixedResource(traversal, "managed");
    case "data":
    case "ephemeral":
      return prefixedResource(traversal, name);
    case "count":
    case "each":
    case "self":
    case "path":
    case "terraform":
    case "tofu":
      return { kind: "context", name };
    case "template":
    case "lazy":
    case "arg":
      return reserved(traversal);
    default: {
      const member = nameOf(steps[0]);
      if (member === undefined) return bareName(traversal);
      const resource = { mode: "managed", type: name, name: member } as const;
      return badKey(steps[1]) ?? declared({ kind: "resource", resource }, 1);
    }
  }
}

/** One output is named by `module.m.out` or `module.m[KEY].out`. Every other form means the whole module. */
function moduleSubject(traversal: Traversal): Meaning {
  const { steps } = traversal;
  const module = nameOf(steps[0]);
  if (module === undefined) return incomplete(traversal, "module.NAME");
  const outputAt = steps[1]?.kind === "index" ? 2 : 1;
  const output = nameOf(steps[outputAt]);
  if (output !== undefined) {
    return badKey(steps[1]) ?? declared({ kind: "module-output", module, name: output }, outputAt + 1);
  }
  if (steps[outputAt] === undefined) return badKey(steps[1]) ?? declared({ kind: "module", name: module }, 1);
  const detail = `After the key of an instance, name its output with a dot: module.${module}[KEY].NAME.`;
  return badKey(steps[1]) ?? { kind: "malformed", diagnostic: error("Invalid reference", detail, traversal.range) };
}

function prefixedResource(traversal: Traversal, mode: ResourceMode): Meaning {
  const type = nameOf(traversal.steps[0]);
  const name = nameOf(traversal.steps[1]);
  if (type === undefined || name === undefined) return incomplete(traversal, `${traversal.name}.TYPE.NAME`);
  return badKey(traversal.steps[2]) ?? declared({ kind: "resource", resource: { mode, type, name } }, 2);
}

/** For the step where the key of an instance can stand. */
function badKey(step: StaticStep | undefined): Meaning | undefined {
  if (step?.kind !== "index" || literalKey(step.key) !== undefined) return undefined;
  const detail = "The key of an instance is a string or a whole number.";
  return { kind: "malformed", diagnostic: error("Invalid index key", detail, step.range) };
}

function nameOf(step: StaticStep | undefined): string | undefined {
  return step?.kind === "attribute" ? step.name : undefined;
}

function declared(subject: DeclaredSubject, consumed: number): Meaning {
  return { kind: "declared", subject, consumed };
}

function incomplete({ name, range }: Traversal, form: string): Meaning {
  const detail = `"${name}" is not a value, so it cannot be used whole or indexed. Write ${form}.`;
  return { kind: "malformed", diagnostic: error("Invalid reference", detail, range) };
}

function bareName({ name, range }: Traversal): Meaning {
  const detail =
    `Here "${name}" reads as a resource type, which needs a name after it: ${name}.NAME. ` +
    `For text, put it in quotes; for a variable or a local, write var.${name} or local.${name}.`;
  return { kind: "malformed", diagnostic: error("Invalid reference", detail, range) };
}

function reserved({ name, range }: Traversal): Meaning {
  const detail = `OpenTofu keeps "${name}" for later use. For a resource of that type, write resource.${name}.NAME.`;
  return { kind: "malformed", diagnostic: error("Reserved symbol name", detail, range) };
}
