import type { Config } from "@tfwalk/core/config/model";
import { applyMoves } from "@tfwalk/core/state/moves";
import { openState } from "@tfwalk/core/state/open";
import { EMPTY_STATE, type State } from "@tfwalk/core/state/state";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { PlanOptions } from "./options";

/** The state that a plan starts from: after the moves. It is empty with no input, and after an error. */
export function priorState(config: Config, options: PlanOptions): { state: State; diagnostics: readonly Diagnostic[] } {
  const inputs = options.variables === undefined ? config.inputs : config.inputs.with({ data: options.variables });
  const state = options.state === undefined ? undefined : openState(config, options.state, inputs);
  if (state === undefined || "severity" in state) return { state: EMPTY_STATE, diagnostics: state ? [state] : [] };
  return applyMoves(state, config);
}
