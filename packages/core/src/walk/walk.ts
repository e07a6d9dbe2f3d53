import { hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { distinct } from "@tfwalk/hcl/diagnostics/distinct";
import type { Change, Deferral } from "../changes/change";
import type { Step } from "../evaluation/step";
import type { TrackedCall } from "../graph/function-tracker";
import { isExecutable, isWalkable, type GraphNode } from "../nodes/capabilities";
import type { FunctionReport } from "../reports/result";
import { assembleWalk, type WalkParts, type WalkSetup } from "./assemble";
import { executeCustomNode } from "./custom-node";
import { checkMoves } from "./move-checks";
import type { WalkOptions } from "./options";
import { reportFunctions } from "./providers/function-reports";
import { walkGraph, type Walked } from "./walker";

/** What a walk found out about resources. */
export interface Planned {
  /** False where the walk did not start, or was stopped. */
  readonly isWhole: boolean;
  readonly steps: readonly Step[];
  readonly changes: readonly Change[];
  readonly deferrals: readonly Deferral[];
  readonly diagnostics: readonly Diagnostic[];
}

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

  /** False where its variables or mocks could not be read. */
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
      ...providers.all().flatMap(({ warnings }) => warnings),
      ...this.parts.notes.warnings(),
      cancellation.stop?.diagnostic,
    ];
    return distinct([...new Set(all)].filter((diagnostic) => diagnostic !== undefined));
  }

  /** The functions that are called, and all the others that the providers in `offers` have. */
  functions(calls: readonly TrackedCall[], offers: readonly TrackedCall[] = []): FunctionReport[] {
    return reportFunctions(calls, offers, this.parts.providers, this.#setup.findSupplier);
  }

  /** Call it once, after the walk. */
  finish(): Planned {
    const { config, state } = this.#setup;
    const { scopes, cancellation, changes, orphans, replacements } = this.parts;
    const isWhole = this.hasRun && !cancellation.isStopped();
    if (isWhole) orphans.deferOpaque(state);
    else this.#forgetUnfinishedOutputs();
    const diagnostics = this.diagnostics();
    if (isWhole) diagnostics.push(...checkMoves(config, scopes));
    if (isWhole && !hasErrors(diagnostics)) diagnostics.push(...replacements.unmatched(changes));
    return { isWhole, steps: this.#walked?.steps ?? [], ...changes.inOrder(), diagnostics };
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
    const { graph } = this.#setup.built;
    const { hooks, cancellation, parallelism } = this.parts;
    await cancellation.until(Promise.resolve(hooks.run("beforeWalk", () => ({ steps: graph.vertices.length }))));
    this.#walked = await walkGraph(graph, {
      hooks,
      cancellation,
      parallelism,
      execute: (node) => this.#execute(node),
    });
    // A signal that came during the last expression has had no turn yet.
    await cancellation.pause();
  }

  #execute(node: GraphNode): readonly Diagnostic[] | Promise<readonly Diagnostic[]> {
    const { config, built } = this.#setup;
    const { byVertex } = built.planErrors;
    const errors = byVertex.size === 0 ? undefined : byVertex.get(node.id);
    if (errors !== undefined) return errors;
    if (isWalkable<WalkParts>(node)) return node.walk(this.parts);
    return isExecutable(node) ? executeCustomNode(node, config, this.parts, this.#showSensitive) : [];
  }
}
