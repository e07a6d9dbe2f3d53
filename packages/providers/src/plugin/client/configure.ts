import type { ProviderProblem } from "@tfwalk/core/providers/problem";
import type { Draft } from "../wire/protobuf";
import { methods, type DynamicValue } from "../wire/messages";
import { hasError, problemFromWire, statusProblem, type WireDiagnostic } from "../wire/problems";
import { StatusError } from "../wire/transport";
import type { PluginConnection } from "./connection";

/** The version of OpenTofu whose answers tfwalk gives. Some plugins refuse to serve an old one. */
const CORE_VERSION = "1.11.5";

export const CAPABILITIES = { allowsWriteOnly: true } as const;

/** Has a plugin validate its configuration, and then take it. Rejects only with a Refusal. */
export async function configurePlugin(
  connection: PluginConnection,
  config: Draft<DynamicValue>,
): Promise<ProviderProblem[]> {
  const problemsIn = ({ diagnostics }: { diagnostics: WireDiagnostic[] }): ProviderProblem[] =>
    diagnostics.map(problemFromWire);
  try {
    const problems = await connection.request(methods.validateProvider, { config }, problemsIn);
    if (hasError(problems)) return problems;
    const request = { coreVersion: CORE_VERSION, config, capabilities: CAPABILITIES };
    return [...problems, ...(await connection.request(methods.configureProvider, request, problemsIn))];
  } catch (error) {
    if (error instanceof StatusError) return [statusProblem(connection.name, error)];
    throw error;
  }
}
