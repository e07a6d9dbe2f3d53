import { hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { distinct } from "@tfwalk/hcl/diagnostics/distinct";
import { compareAddresses } from "../addresses/order";
import type { TrackedCall } from "../graph/function-tracker";
import type { GraphNode } from "../nodes/capabilities";
import { CloseNode } from "../nodes/close";
import { ConfigNode } from "../nodes/config-node";
import { assembleWalk, type WalkParts, type WalkSetup } from "./assemble";
import { executeCustomNode, isExecutable } from "./node-context";
import type { WalkOptions } from "./options";
import { reportOutputs } from "./output-reports";
import { reportFunctions } from "./providers/function-reports";
import { checkMoves } from "./resources/move-checks";
import { planOrphans } from "./resources/orphans";
import type { FunctionReport, PlanResult } from "./result";
import { walkGraph, type Walked } from "./walker";

/** One walk of a built graph. Whoever starts it must close it. */
export class Walk {
  readonly parts: WalkParts;
  readonly #setup: WalkSetup;
  readonly #showSensitive: boolean;
  #walked: Walked | undefined;

  private constructor(setup: WalkSetup, parts: WalkParts, { showSensitive = false }: WalkOptions) {
    this.parts = parts;
    this.#setup = setup;
    this.#showSensitive = showSensitive;
  }

  static async run(setup: WalkSetup, options: WalkOptions): Promise<Walk> {
    const walk = new Walk(setup, await assembleWalk(setup, options), options);
    try {
      if (!hasErrors(walk.parts.diagnostics)) await walk.#visitAll();
    } catch (bug) {
      walk.parts.cancellation.halt("The walk failed.");
      await walk.close();
      throw bug;
    }
    return walk;
  }

  /** False where its variables, state or mocks could not be read. */
  get hasRun(): boolean {
    return this.#walked !== undefined;
  }

  /** In a canonical order, each once. */
  diagnostics(): Diagnostic[] {
    const { inputs, providers, cancellation } = this.parts;
    const all = [
      ...this.parts.diagnostics,
      inputs.unsetError,
      ...(this.#walked?.diagnostics ?? []),
      ...providers.warnings(),
      cancellation.stop?.diagnostic,
    ];
    return distinct([...new Set(all)].filter((diagnostic) => diagnostic !== undefined));
  }

  /** The functions that are called, and all the others that the providers in `offers` have. */
  functions(calls: readonly TrackedCall[], offers: readonly TrackedCall[] = []): FunctionReport[] {
    return reportFunctions(calls, offers, this.parts.providers, this.#setup.findSupplier);
  }

  result(): PlanResult {
    const { config, calls } = this.#setup;
    const { scopes, findings, targeting, backdrop, cancellation, resources } = this.parts;
    const root = scopes.root.instance;
    // What the state has beyond the configuration can be told only once every instance is known.
    const isWhole = this.hasRun && !cancellation.isStopped();
    const orphans = isWhole && backdrop.state ? planOrphans(backdrop.state, config, root, this.parts) : undefined;
    const diagnostics = [
      ...this.diagnostics(),
      ...(isWhole ? checkMoves(config, scopes) : []),
      ...(orphans?.diagnostics ?? []),
    ];
    if (!isWhole) this.#forgetUnfinishedOutputs();
    const isPartial = !isWhole || targeting.isPartial;
    const outputs = reportOutputs(root, findings, {
      stored: backdrop.storedOutputs,
      isPartial,
      showSensitive: this.#showSensitive,
    });
    return {
      status: cancellation.stop?.status ?? (hasErrors(diagnostics) ? "failed" : "complete"),
      steps: this.#walked?.steps ?? [],
      ...outputs,
      resources: [...resources.reports, ...(orphans?.reports ?? [])].sort((a, b) =>
        compareAddresses(a.address, b.address),
      ),
      checks: findings.checks(),
      functions: this.functions(calls),
      diagnostics,
      gaps: findings.gaps(),
    };
  }

  async close(): Promise<void> {
    await this.parts.providers.closeAll();
    this.parts.cancellation.dispose();
  }

  /** A stop can leave an output with the value of a pass that was to be dropped. */
  #forgetUnfinishedOutputs(): void {
    for (const { kind, module, address, status } of this.#walked?.steps ?? []) {
      if (kind === "output" && module === "" && status !== "done")
        this.parts.scopes.root.instance.outputs.delete(address.slice("output.".length));
    }
  }

  async #visitAll(): Promise<void> {
    const { vertices } = this.#setup.built.graph;
    const { hooks, cancellation, parallelism } = this.parts;
    await cancellation.until(Promise.resolve(hooks.run("beforeWalk", () => ({ steps: vertices.length }))));
    this.#walked = await walkGraph(vertices, {
      hooks,
      cancellation,
      parallelism,
      execute: (node) => this.#execute(node),
    });
  }

  #execute(node: GraphNode): readonly Diagnostic[] | Promise<readonly Diagnostic[]> {
    const { config, built } = this.#setup;
    const faults = built.faults.get(node.id);
    if (faults !== undefined || !isExecutable(node)) return faults ?? [];
    if (node instanceof ConfigNode || node instanceof CloseNode) return node.execute(this.parts);
    return executeCustomNode(node, config, this.parts, this.#showSensitive);
  }
}
