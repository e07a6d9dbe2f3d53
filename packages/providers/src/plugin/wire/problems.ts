import type { ProviderProblem } from "@tfwalk/core/providers/problem";
import type { ValuePath } from "@tfwalk/core/schemas/parts";
import type { attributePath, diagnostic } from "./messages";
import type { Decoded, Draft } from "./protobuf";
import { GRPC_STATUS, type StatusError } from "./transport";

const SEVERITIES = { error: 1, warning: 2 } as const;

export type WireDiagnostic = Decoded<typeof diagnostic>;

export function problemToWire({ severity, summary, detail, attribute }: ProviderProblem): Draft<WireDiagnostic> {
  const path = attribute === undefined ? undefined : { steps: [{ attribute }] };
  return { severity: SEVERITIES[severity], summary, detail, path };
}

export function problemFromWire({ severity, summary, detail, path }: WireDiagnostic): ProviderProblem {
  return {
    severity: severity === SEVERITIES.warning ? "warning" : "error",
    code: "from-provider",
    summary,
    detail,
    attribute: path?.steps[0]?.attribute,
    path: path && pathFromWire(path),
  };
}

export function pathFromWire({ steps }: Decoded<typeof attributePath>): ValuePath {
  return steps.flatMap(({ attribute, key, index }) => attribute ?? key ?? index ?? []);
}

export function statusProblem(plugin: string, { status, message }: StatusError): ProviderProblem {
  const summary = status === GRPC_STATUS.unimplemented ? "Unsupported plugin method" : "Plugin error";
  return { severity: "error", summary, detail: `The plugin ${plugin} refused a request: ${message}` };
}

export function hasError(problems: readonly ProviderProblem[]): boolean {
  return problems.some(({ severity }) => severity === "error");
}
