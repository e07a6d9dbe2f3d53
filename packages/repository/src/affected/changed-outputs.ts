import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import { lazy } from "@tfwalk/hcl/lazy";
import { valueKey } from "@tfwalk/hcl/values/identical";
import { formatType } from "@tfwalk/hcl/values/type-text";
import { build } from "@tfwalk/transformers/build";
import type { DeploymentId, Opened } from "../deployments/deployment";
import { FOR_ANY_JOB, openDeployment } from "../deployments/open";
import type { Frame } from "../evaluation/frame";
import type { Origin } from "../pieces/cause";
import { outputsAmong, spread, type Version } from "../tracing/spread";
import type { Survey } from "../tracing/survey";

/** Finds which of one deployment's outputs some origins change. */
export class ChangedOutputs {
  readonly #now: Opened;
  readonly #before: Opened | undefined;
  readonly #versions: () => readonly [Version, Version | undefined];
  readonly #frames: () => readonly (Frame | undefined)[];

  constructor({ checkout, earlier, sources }: Survey, id: DeploymentId) {
    const [now, before] = [
      openDeployment(checkout, id, FOR_ANY_JOB),
      earlier && openDeployment(earlier, id, FOR_ANY_JOB),
    ];
    const versionOf = ({ config }: Opened): Version => ({ config, built: build(config) });
    this.#now = now;
    this.#before = before;
    this.#versions = lazy(() => [versionOf(now), before && versionOf(before)] as const);
    this.#frames = lazy(() => [now, before].map((side) => side && sources.scenariosOf(side).common));
  }

  /** Undefined where any of them may change. */
  from(origins: readonly Origin[]): ReadonlySet<string> | undefined {
    if (this.#now.failure !== undefined || this.#now.isOpaque === true || this.#before?.isOpaque === true)
      return undefined;
    const [now, before] = this.#versions();
    if (hasErrors(now.built.diagnostics)) return undefined;
    return new Set(outputsAmong(spread(origins, now, before)).filter((name) => !this.#keepsValue(name)));
  }

  /** The graph cannot tell the parts of a value apart, but evaluating can. */
  #keepsValue(name: string): boolean {
    if (this.#before === undefined || this.#before.failure !== undefined) return false;
    const [now, before] = this.#frames().map((frame) => {
      const output = frame?.tree.module.outputs.get(name);
      const value = output && frame?.evaluate(output.value.expression);
      return output && value?.whollyKnown === true
        ? `${String(output.sensitive)} ${formatType(value.type)} ${valueKey(value)}`
        : undefined;
    });
    return now !== undefined && now === before;
  }
}
