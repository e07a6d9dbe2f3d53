import type { ProviderProblem } from "@tfwalk/core/providers/provider";
import type { diagnostic } from "./messages";
import type { Decoded, Draft } from "./protobuf";

const SEVERITIES = { error: 1, warning: 2 } as const;

export function problemToWire({
  severity,
  summary,
  detail,
  attribute,
}: ProviderProblem): Draft<Decoded<typeof diagnostic>> {
  const path = attribute === undefined ? undefined : { steps: [{ attribute }] };
  return { severity: SEVERITIES[severity], summary, detail, path };
}

export function problemFromWire({ severity, summary, detail, path }: Decoded<typeof diagnostic>): ProviderProblem {
  const attribute = path?.steps[0]?.attribute;
  return {
    severity: severity === SEVERITIES.warning ? "warning" : "error",
    code: "from-provider",
    summary,
    detail,
    attribute,
  };
}

export function hasError(problems: readonly ProviderProblem[]): boolean {
  return problems.some(({ severity }) => severity === "error");
}
