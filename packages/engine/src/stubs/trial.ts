import { KEYS } from "@tfwalk/core/explain/path";
import type { Config } from "@tfwalk/core/config/model";
import type { Source } from "@tfwalk/core/explain/source";
import { Tracer } from "@tfwalk/core/explain/tracer";
import { Interrupted } from "@tfwalk/core/evaluation/passes";
import { hasErrors, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import type { PlanOptions } from "../options";
import { startWalk } from "../start-walk";
import { findBlocked, findMockableReads, type Blocked } from "./blockers";

/** What one walk with some mocks leaves unknown. */
export interface Trial {
  readonly blocked: readonly Blocked[];
  /** Empty unless a blocking attribute is read in parts. */
  readonly reads: readonly Source[];
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

export async function runTrial(config: Config, options: PlanOptions): Promise<Trial> {
  // Tracing evaluates again, so the providers must stay open.
  const { walk, ...started } = await startWalk(config, options, { trees: [], startAll: false });
  const diagnostics = [...started.diagnostics, ...(walk?.diagnostics() ?? [])];
  const gaps = [...started.gaps, ...(walk?.parts.notes.gaps() ?? [])];
  const failed = (more: readonly Diagnostic[]): Trial => ({
    blocked: [],
    reads: [],
    diagnostics: [...diagnostics, ...more],
    gaps,
  });
  try {
    if (walk === undefined || hasErrors(diagnostics)) return failed([]);
    return await walk.parts.passes.run(() => {
      const tracer = new Tracer({ config, variables: options.variables }, false);
      const blocked = findBlocked(config, walk, tracer);
      const isReadInParts = blocked.some(({ sources }) =>
        sources.some(({ mockable }) => mockable?.path.slice(1).some((step) => step !== KEYS)),
      );
      return { blocked, reads: isReadInParts ? findMockableReads(config, walk, tracer) : [], diagnostics, gaps };
    });
  } catch (thrown) {
    const stop = walk?.parts.cancellation.stop;
    if (thrown instanceof Interrupted && stop !== undefined) return failed([stop.diagnostic]);
    if (thrown instanceof Refusal) return failed([thrown.at(undefined)]);
    throw thrown;
  } finally {
    await started.close();
  }
}
