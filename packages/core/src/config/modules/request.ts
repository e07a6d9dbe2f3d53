import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { EPHEMERAL, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { stringType } from "@tfwalk/hcl/values/type";
import { asPrimitive, unsuitable } from "../../decoding/constants";
import type { ModuleCall, ModuleTree } from "../model";
import type { StaticEvaluator } from "../static-scope";
import { invalidConstraint, parseConstraints, satisfies } from "../versions";
import { parseModuleAddress, type ModuleAddress } from "./address";
import type { InstalledModule } from "./manifest";
import type { RemoteRequest } from "./supply";

/** Which module a call asks for. */
export interface ModuleRequest extends RemoteRequest {
  readonly address: ModuleAddress;
}

export function requestOf(
  tree: ModuleTree,
  call: ModuleCall,
  evaluator: StaticEvaluator,
): ModuleRequest | readonly Diagnostic[] {
  const source = staticText("source", tree, call.source, evaluator) ?? [
    unsuitable("source", stringType, call.source.range),
  ];
  if (typeof source !== "string") return source;
  const address = parseModuleAddress(source);
  if (address === undefined) {
    const detail =
      'Start a local path with "./" or "../". A registry address is NAMESPACE/NAME/SYSTEM, any other source is a ' +
      'URL, and a folder after "//" must stay inside its package.';
    return [error("Invalid module source address", detail, call.source.range)];
  }
  const version = call.version && staticText("version", tree, call.version, evaluator);
  if (call.version === undefined || version === undefined) return { source, address, versions: [] };
  if (typeof version !== "string") return version;
  if (address.kind !== "registry") {
    const detail = "Only a module from a registry can have a version. Remove it; a git source takes ?ref= instead.";
    return [error("Invalid registry module source address", detail, call.source.range)];
  }
  const versions = parseConstraints(version);
  return versions === undefined ? [invalidConstraint(call.version.range)] : { source, address, versions };
}

/** Why an installed copy cannot serve a request, as the end of a sentence about the module. */
export function staleness(
  { address, versions }: Omit<ModuleRequest, "source">,
  installed: InstalledModule,
): string | undefined {
  const recorded = parseModuleAddress(installed.source);
  if (identityOf(recorded) !== identityOf(address)) return "was installed from another source";
  if (versions.length === 0 || satisfies(installed.version, versions)) return undefined;
  return `is installed at version ${installed.version || "none"}, which its constraint does not allow`;
}

function identityOf(address: ModuleAddress | undefined): string | undefined {
  return address?.kind === "local" ? undefined : address?.identity;
}

/** Undefined where the value is null. */
function staticText(
  name: string,
  tree: ModuleTree,
  expression: Expression,
  evaluator: StaticEvaluator,
): string | readonly Diagnostic[] | undefined {
  const { range } = expression;
  // The parser or the decoder has reported it.
  if (expression.kind === "invalid") return [];
  const { value, diagnostics } = evaluator.evaluate(tree, expression);
  if (hasErrors(diagnostics)) return diagnostics;
  const detail = `A module's ${name} is shown and stored in plain text, so it cannot be built from a secret.`;
  if ((value.deepMarks & SENSITIVE) !== 0) return [error("Sensitive value not allowed", detail, range)];
  if ((value.deepMarks & EPHEMERAL) !== 0) return [error("Ephemeral value not allowed", detail, range)];
  if (value.kind === "null") return undefined;
  const text = asPrimitive(value, stringType);
  return text?.kind === "string" ? text.value : [unsuitable(name, stringType, range)];
}
