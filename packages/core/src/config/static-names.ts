import { sep } from "node:path";
import { error, refusal, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Environment, Evaluation } from "@tfwalk/hcl/eval/scope";
import type { HclFunction } from "@tfwalk/hcl/functions/define";
import type { CallExpression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { stringValue } from "@tfwalk/hcl/values/value";
import { parseFunctionName } from "../addresses/function";
import { Effort } from "../symbols/effort";
import { SymbolFunction } from "../symbols/function";
import { findFunction, findValues } from "../symbols/table";
import { stepName } from "../decoding/names";
import type { Module } from "./model";
import { failed } from "./variable-value";

const ADVICE = "Use only variables, locals, path, the workspace and built-in functions here.";

/** The value of `path.*`, of `symbols.*` or of the workspace. Undefined for any other name. */
export function surroundings(use: Traversal, module: Module, root: string, workspace: string): Evaluation | undefined {
  const member = stepName(use, 0);
  const known = (text: string): Evaluation => ({ value: stringValue(text), diagnostics: [] });
  if (use.name === "terraform" || use.name === "tofu") return member === "workspace" ? known(workspace) : undefined;
  if (use.name === "symbols") {
    const found = findValues(module.libraries, use);
    return "severity" in found ? failed([found]) : { value: found, diagnostics: [] };
  }
  if (use.name !== "path") return undefined;
  if (member === "module") return known(module.directory);
  if (member === "root") return known(".");
  if (member === "cwd") return known(root.replaceAll(sep, "/"));
  return failed([error('Invalid "path" attribute', "Use path.module, path.root or path.cwd.", use.range)]);
}

export function notStatic({ name, range }: Traversal): Diagnostic {
  const summary =
    name === "module" ? "Module output not supported in static context" : "Dynamic value in static context";
  return error(summary, `This is needed while loading, before ${range.text} has a value. ${ADVICE}`, range);
}

/** Uncatchable, since OpenTofu rejects the call before it evaluates any `try` around it. */
export function providerCall({ name, range }: CallExpression): Diagnostic | undefined {
  if (parseFunctionName(name)?.kind !== "provider") return undefined;
  const detail = `This is needed while loading, before any provider starts. ${ADVICE}`;
  return refusal("Provider function in static context", detail, range);
}

/** A library is compiled before any variable, so its functions serve while loading too. */
export function libraryCall(
  call: CallExpression,
  module: Module,
  environment: Environment,
): HclFunction | Diagnostic | undefined {
  const name = parseFunctionName(call.name);
  if (name?.kind !== "symbols") return undefined;
  const found = findFunction(module.libraries, name, call.range);
  return found instanceof SymbolFunction ? found.bind(new Effort(environment)) : { ...found, uncatchable: true };
}
