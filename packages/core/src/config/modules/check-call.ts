import { error, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { placeOfMissing, unsupportedArgument } from "../../decoding/content";
import type { Module, ModuleCall } from "../model";

/** Suggestions cost a pass over the child's variables each, so only the first few errors get one. */
const MOST_SUGGESTIONS = 20;

/** What is wrong between a call and the module that it calls, other than in its providers. */
export function* checkCall(call: ModuleCall, child: Module): Iterable<Diagnostic> {
  let undeclared = 0;
  for (const argument of call.arguments.values()) {
    const { name } = argument;
    if (child.variables.has(name)) continue;
    const suggestion = ++undeclared > MOST_SUGGESTIONS ? "" : didYouMean(name, child.variables.keys());
    const advice = suggestion || " Remove the argument, or declare the variable there.";
    yield unsupportedArgument(argument, `The module in ${child.directory} has no variable named ${name}.${advice}`);
  }
  for (const variable of child.variables.values()) {
    if (variable.default !== undefined || call.arguments.has(variable.name)) continue;
    const detail = `The variable ${variable.name} of module.${call.name} has no default. Add ${variable.name} = … here.`;
    yield error("Missing required argument", detail, placeOfMissing(call.range, call.extent));
  }
  for (const { range } of child.imports) {
    yield warning(
      "Newer release needed",
      "Only Terraform 1.16 and later take an import block outside the root module.",
      range,
    );
  }
}
