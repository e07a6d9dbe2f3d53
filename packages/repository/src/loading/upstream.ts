import type { InstanceKey } from "@tfwalk/core/addresses/instance";
import type { GivenValue, Preset } from "@tfwalk/core/config/preset";
import { appendTo } from "@tfwalk/core/lists";
import { planConfig } from "@tfwalk/engine/plan";
import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { SENSITIVE } from "@tfwalk/hcl/values/marks";
import { objectValue, openObject, type Value } from "@tfwalk/hcl/values/value";
import type { Checkout } from "../checkout/checkout";
import { isDefinite, type DeploymentId, type Opened } from "../deployments/deployment";
import { openDeployment, type OpenOptions } from "../deployments/open";
import { valueFromReport } from "../evaluation/from-report";
import { Scenarios } from "../evaluation/scenarios";
import { unlimited } from "../evaluation/unknowns";
import { entriesOf } from "../evaluation/values";
import { Inspector, type Inspection } from "../inspection/inspect";
import { inspectAll } from "../inspection/threads";
import { Matcher } from "../links/match";
import { profileOf, type Need, type StateRead } from "../links/profile";

type Override = NonNullable<Preset["overrides"]>[number];

/** Plans the deployments that one reads, and theirs in turn, for the outputs that their configurations decide. */
export class Upstream {
  readonly #inspector: Inspector;
  readonly #matcher: Matcher<Inspection>;
  readonly #members: readonly Inspection[];
  /** By deployment and workspace. Undefined while it is being planned, and where that failed. */
  readonly #outputs = new Map<string, Value | undefined>();

  private constructor(inspector: Inspector, members: readonly Inspection[]) {
    this.#inspector = inspector;
    this.#members = members;
    this.#matcher = new Matcher(members);
  }

  /** The caller's variables and workspace are not passed on, since they are the consumer's alone. */
  static async of({ directory, disk, settings: { env, confine, limits } }: Checkout): Promise<Upstream> {
    const inspector = new Inspector({ directory, settings: { env, confine, limits }, listing: undefined }, disk);
    return new Upstream(inspector, (await inspectAll(inspector, inspector.checkout.top(), {})).found);
  }

  /** Loads a deployment with the outputs of its producers. */
  async open(checkout: Checkout, id: DeploymentId, options: OpenOptions): Promise<Opened> {
    // Only the states that this very run reads count, not those of every way to deploy it.
    const draft = openDeployment(checkout, id, { ...options, isForAnyJob: true });
    const { needs } = profileOf(draft, new Scenarios(draft.config));
    const [units, overrides, gaps] = [new Map<string, Value>(), new Array<Override>(), new Array<Gap>()];
    for (const need of needs.filter(({ reads }) => reads.length > 0)) {
      for (const { key, producer, workspace } of this.#producersOf(need)) {
        const outputs = producer && (await this.#outputsOf(producer, workspace));
        const { subject, range, unit, address, kind } = need;
        if (outputs === undefined) {
          const why =
            producer === undefined
              ? "No one deployment is known to be the one that this reads"
              : `${producer.id.name} could not be planned`;
          gaps.push({ kind: "upstream-outputs", subject, detail: `${why}, so its outputs are unknown.`, range });
        } else if (unit !== undefined) {
          units.set(unit, outputs);
        } else if (address?.resource !== undefined) {
          const values =
            kind === "tfe-outputs"
              ? { values: withMarks(outputs, SENSITIVE), nonsensitive_values: outputs }
              : { outputs: this.#withDefaults(outputs, need) };
          overrides.push({
            target: { ...address, resource: { ...address.resource, key } },
            values: new Map(Object.entries(values)),
          });
        }
      }
    }
    const preset = { ...options.preset, overrides, gaps };
    return openDeployment(checkout, id, { ...options, preset, outputsOf: (unit) => units.get(unit) });
  }

  /** An output that the producer lacks may have a default, so reading it must not be an error. */
  #withDefaults(outputs: Value, { hasDefaults, subject }: Need): Value {
    return hasDefaults === true
      ? openObject(entriesOf(outputs), { subject, reason: "comes from defaults", offline: true })
      : outputs;
  }

  /** For each instance of a need, the one deployment that surely meets it. */
  #producersOf({
    states,
    unit,
  }: Need): { key: InstanceKey; workspace: string | undefined; producer: Inspection | undefined }[] {
    const only = (found: readonly Inspection[]): Inspection | undefined =>
      new Set(found).size === 1 ? found[0] : undefined;
    if (states === undefined)
      return [
        { key: undefined, workspace: undefined, producer: only(this.#members.filter(({ id }) => id.path === unit)) },
      ];
    const byKey = new Map<InstanceKey, StateRead[]>();
    for (const state of states) appendTo(byKey, state.key, state);
    return Array.from(byKey, ([key, [state, other]]) => ({
      key,
      workspace: state?.workspace,
      producer: state !== undefined && other === undefined ? only(this.#matcher.producersOf(state)) : undefined,
    }));
  }

  async #outputsOf({ id }: Inspection, workspace: string | undefined): Promise<Value | undefined> {
    const key = JSON.stringify([id.name, workspace]);
    if (!this.#outputs.has(key)) {
      this.#outputs.set(key, undefined);
      this.#outputs.set(key, await this.#plan(id, workspace));
    }
    return this.#outputs.get(key);
  }

  async #plan(id: DeploymentId, workspace: string | undefined): Promise<Value | undefined> {
    const { checkout } = this.#inspector;
    // A mock output, or a default for a value that the deploying job sets, would pose as the producer's answer.
    const options = { isForAnyJob: true, workspace };
    const preset = { values: this.#undecidedVariables(openDeployment(checkout, id, options)) };
    const { config } = await this.open(checkout, id, { ...options, preset });
    const { status, outputs } = await planConfig(config, { unknownVariables: true, plugins: false });
    if (status !== "complete") return undefined;
    const entries = Object.entries(outputs).map(([name, report]) => {
      const hidden = unlimited(
        `the output ${name} of ${id.name}`,
        report.sensitive ? "is sensitive" : "is known only from its state",
      );
      return [name, valueFromReport(report, hidden, checkout.limits)] as const;
    });
    return objectValue(new Map(entries));
  }

  /** Those that some variable file may set, where nothing says which file the deployment is given. */
  #undecidedVariables(opened: Opened): Map<string, GivenValue> {
    const { directory, root } = opened.config;
    const names = isDefinite(opened) ? [] : [...root.module.variables.keys()];
    const undecided = names.filter((name) => this.#inspector.sources.assignmentsFor(directory, name).length > 0);
    return new Map(
      undecided.map((name) => [
        name,
        { value: unlimited(`var.${name}`, "depends on the variable file"), range: undefined },
      ]),
    );
  }
}
