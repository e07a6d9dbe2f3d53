import { hasErrors, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { unmarkDeep } from "@tfwalk/hcl/values/marking";
import { SECRET } from "@tfwalk/hcl/values/marks";
import type { Origin } from "@tfwalk/hcl/values/origin";
import type { MappingValue } from "@tfwalk/hcl/values/value";
import { formatProviderSource } from "../../addresses/provider";
import { bodyValue, type EvaluatedBody } from "../../evaluation/body";
import type { Notes } from "../../evaluation/notes";
import { fitToSchema } from "../../evaluation/schema";
import { describeOrigin } from "../../evaluation/unknowns";
import type { ProviderNode } from "../../nodes/provider";
import type {
  CallResult,
  DataSource,
  Provider,
  ProviderContext,
  ProviderFunction,
  ProviderProblem,
  ProviderSupplier,
} from "../../providers/provider";
import type { ResourceProvider } from "../../providers/resources";
import type { Memo } from "./call-queue";
import { placeProblem } from "./problems";

export type ProviderState =
  /** Not started, as a plugin is until something calls it; or it failed to start. */
  | { readonly kind: "idle" }
  | { readonly kind: "unavailable"; readonly reason: string }
  /** Its configuration holds an offline unknown. */
  | { readonly kind: "deferred"; readonly origin: Origin }
  | { readonly kind: "ready"; readonly provider: Provider; readonly functions: ReadonlyMap<string, ProviderFunction> };

export type DataAnswer = Awaited<ReturnType<DataSource["read"]>>;

/** One provider configuration, or one instance of it under `for_each`: started once, and closed once. */
export class ProviderInstance {
  readonly node: ProviderNode;
  readonly key: string | undefined;
  readonly supplier: ProviderSupplier;
  readonly body: EvaluatedBody;
  readonly calls: Memo<CallResult> = new Map();
  readonly reads = new Map<string, Promise<DataAnswer>>();
  /** What it warned of outside any one call. */
  readonly warnings: Diagnostic[] = [];
  readonly #showSensitive: boolean;
  #hidesMessages = false;
  #state: ProviderState = { kind: "idle" };
  #starting: Promise<Provider | undefined> | undefined;

  constructor(
    { node, key, supplier, body }: Pick<ProviderInstance, "node" | "key" | "supplier" | "body">,
    showSensitive: boolean,
  ) {
    this.node = node;
    this.key = key;
    this.supplier = supplier;
    this.body = body;
    this.#showSensitive = showSensitive;
  }

  /** It was configured with a secret, which its messages and descriptions might repeat. */
  get hidesMessages(): boolean {
    return this.#hidesMessages;
  }

  get state(): ProviderState {
    return this.#state;
  }

  /** Present once it is ready, if it plans resources. */
  get resources(): ResourceProvider | undefined {
    return this.#state.kind === "ready" ? this.#state.provider.resources : undefined;
  }

  /** Starts and configures it, unless that was done before. `fallback` places its diagnostics where it has no block. */
  async open(context: Omit<ProviderContext, "warn">, notes: Notes, fallback: Range | undefined): Promise<Diagnostic[]> {
    if (this.#starting !== undefined) return [];
    const range = this.node.range ?? fallback;
    const place = (problem: ProviderProblem): Diagnostic => placeProblem(problem, this.body, range, this.hidesMessages);
    const started = this.supplier.start({ ...context, warn: (problem) => this.warnings.push(place(problem)) });
    this.#starting = started.then((start) => (start.kind === "started" ? start.provider : undefined));
    const start = await started;
    if (start.kind === "failed") return start.problems.map(place);
    if (start.kind === "unavailable") {
      const subject = formatProviderSource(this.node.source);
      const lacking =
        this.supplier.plansResources === true ? "it is not asked" : "the results of its functions are unknown";
      const detail = `${subject} ${start.reason}, so ${lacking}. ${start.advice}`;
      notes.addGap({ kind: "missing-plugin", subject, detail });
      this.#state = { kind: "unavailable", reason: start.reason };
      return [warning("Provider plugin not available", detail)];
    }
    return context.signal.aborted ? [] : this.#configure(start.provider, notes, range, place);
  }

  async close(): Promise<void> {
    const starting = this.#starting;
    this.#starting = Promise.resolve(undefined);
    this.calls.clear();
    await (await starting)?.close();
  }

  async #configure(
    provider: Provider,
    notes: Notes,
    range: Range | undefined,
    place: (problem: ProviderProblem) => Diagnostic,
  ): Promise<Diagnostic[]> {
    const diagnostics: Diagnostic[] = [];
    // With no block, OpenTofu calls a provider's functions without configuring it.
    const isAlways = provider.configuration?.always === true;
    if (provider.configuration !== undefined && (isAlways || this.node.block !== undefined)) {
      const config = fitToSchema(this.body, provider.configuration.schema, range, diagnostics);
      if (hasErrors(diagnostics)) return diagnostics;
      if (config.origin?.offline === true && !isAlways) return [this.#defer(config.origin, notes, range)];
      this.#hidesMessages = !this.#showSensitive && (bodyValue(this.body).deepMarks & SECRET) !== 0;
      diagnostics.push(...(await provider.configuration.configure(unmarkDeep(config) as MappingValue)).map(place));
    }
    if (!hasErrors(diagnostics)) this.#state = { kind: "ready", provider, functions: provider.functions() };
    return diagnostics;
  }

  #defer(origin: Origin, notes: Notes, range: Range | undefined): Diagnostic {
    const subject = this.node.address;
    const detail = `The results of ${subject} are unknown, because its configuration depends on ${describeOrigin(origin)}.`;
    notes.addGapFrom(origin, { kind: "deferred", subject, detail, range });
    this.#state = { kind: "deferred", origin };
    return warning("Provider configuration deferred", detail, range);
  }
}
