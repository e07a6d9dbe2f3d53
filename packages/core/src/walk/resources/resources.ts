import { error, hasErrors, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Body } from "@tfwalk/hcl/syntax/ast";
import { withoutKeys } from "../../addresses/contains";
import { formatInstance, inModule, type InstanceAddress } from "../../addresses/instance";
import { isBuiltinProvider } from "../../addresses/provider";
import { formatResource } from "../../addresses/resource";
import type { BuiltGraph } from "../../graph/built";
import type { ResourceNode } from "../../nodes/resource";
import { evaluateBody } from "../body";
import type { Expanded, Expander } from "../expander";
import { assemble, iterationsOf, sizeOf } from "../expansion";
import { mergeInstanceDiagnostics } from "../instance-diagnostics";
import type { Passes } from "../passes";
import type { ResourceReport } from "../result";
import type { Scopes } from "../scope/scopes";
import { describeOrigin, PLACEHOLDER } from "../unknowns";
import { ImportTargets } from "./imports";
import { InstancePlanner, type PlannedInstance, type PlannerParts } from "./instance-planner";
import { strongest, type Outcome } from "./outcome";
import { PendingChanges } from "./pending-changes";
import { presenceOf } from "./presence";
import { unknownBuiltinType } from "./terraform-data";

interface Parts extends PlannerParts {
  readonly scopes: Scopes;
  readonly passes: Passes;
  readonly expander: Expander;
  readonly built: Pick<BuiltGraph, "graph" | "resourceProviders">;
}

/** Expands resources, data sources and ephemeral resources, and plans each instance. */
export class Resources {
  /** In the real order of the walk. */
  readonly reports: ResourceReport[] = [];
  readonly #parts: Parts;
  readonly #pending: PendingChanges;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#pending = new PendingChanges(parts.built.graph.vertices, parts.state);
  }

  /** Whether the block of this managed resource was planned, which it is not where it failed or targeting left it out. */
  hasReached(address: InstanceAddress): boolean {
    return this.#pending.isRecorded(formatInstance(withoutKeys(address)));
  }

  async plan(node: ResourceNode): Promise<readonly Diagnostic[]> {
    const { expander, passes, scopes, built } = this.#parts;
    const { tree, resource } = node;
    const { repetition, range } = resource;
    const binding = built.resourceProviders.get(node);
    const unknownType = binding && isBuiltinProvider(binding.node.source) ? unknownBuiltinType(resource) : undefined;
    if (unknownType !== undefined) return [unknownType];
    const { expansions, diagnostics } = await expander.expand(tree, {
      name: formatResource(resource.address),
      repetition,
      range,
    });
    if (hasErrors(diagnostics)) return diagnostics;

    const readImports = (): ImportTargets =>
      new ImportTargets(
        node.imports.map(({ block }) => block),
        scopes.root,
      );
    const imports = node.imports.length === 0 ? readImports() : await passes.run(readImports);
    if (hasErrors(imports.diagnostics)) return [...diagnostics, ...imports.diagnostics];

    const waits = resource.address.mode === "data" ? this.#pending.before(node) : "no";
    const planner = new InstancePlanner(this.#parts, { node, binding, imports, waits });
    const instances = expansions.flatMap(({ scope, expansion }) =>
      repetition === undefined
        ? [scope]
        : iterationsOf(expansion).map((iteration) => scope.with({ repetition: repetition.kind, iteration })),
    );
    const planned = await passes.map(instances, (scope) => planner.plan(scope));
    const hasKeys = repetition !== undefined || tree.caller !== undefined;
    const found = [
      ...diagnostics,
      ...mergeInstanceDiagnostics(planned, ({ address }) => (hasKeys ? address : "")),
      ...this.#checkUnplannedParts(node, planned.length > 0),
    ];
    if (hasErrors(found)) return found;
    this.#store(node, expansions, planned, planner.isExact);
    return node.imports.length === 0 ? found : [...found, ...this.#checkImports(node, imports)];
  }

  #store(
    node: ResourceNode,
    expansions: Expanded["expansions"],
    planned: readonly PlannedInstance[],
    isExact: boolean,
  ): void {
    const { mode, type } = node.resource.address;
    const outcomes = planned.flatMap(({ outcome }) => outcome ?? []);
    let start = 0;
    let isDeferred = false;
    for (const { scope, expansion } of expansions) {
      const own = outcomes.slice(start, (start += sizeOf(expansion)));
      const keyed =
        this.#parts.state && iterationsOf(expansion).map(({ key }, at) => [key, own[at] as Outcome] as const);
      const value = assemble(
        expansion,
        own.map((outcome) => outcome.value),
      );
      const changes = keyed === undefined ? "no" : strongest(own.map((outcome) => outcome.changes));
      scope.instance.resources.set(node.resource, {
        expansion,
        value,
        isExact,
        outcomes: keyed && new Map(keyed),
        changes,
      });
      if (expansion.kind === "deferred") {
        isDeferred = true;
        const address = inModule(scope.instance.address, formatResource(node.resource.address));
        this.reports.push({ address, mode, type, action: "deferred" });
      }
    }
    for (const { report } of planned) if (report !== undefined) this.reports.push(report);
    if (mode === "managed") this.#pending.record(node, planned, isDeferred);
  }

  /** What no instance evaluates is still checked once: provisioners, and the whole body where there is no instance. */
  #checkUnplannedParts({ tree, resource }: ResourceNode, hasInstances: boolean): Diagnostic[] {
    if (hasInstances && resource.provisioners.length === 0) return [];
    const scope = this.#parts.scopes.standIn(tree).with({ repetition: resource.repetition?.kind });
    const withSelf = scope.with({ self: PLACEHOLDER });
    const atApply = [
      resource.connection,
      ...resource.provisioners.flatMap(({ body, connection }) => [body, connection]),
    ];
    const diagnostics = atApply.flatMap((body: Body | undefined) =>
      body ? evaluateBody(body, withSelf).diagnostics : [],
    );
    if (hasInstances) return diagnostics;
    const conditions = [
      ...resource.preconditions.flatMap(({ condition }) => scope.evaluate(condition).diagnostics),
      ...resource.postconditions.flatMap(({ condition }) => withSelf.evaluate(condition).diagnostics),
    ];
    return [...evaluateBody(resource.body, scope).diagnostics, ...conditions, ...diagnostics];
  }

  #checkImports(node: ResourceNode, { targets, lacks }: ImportTargets): Diagnostic[] {
    const { scopes, findings } = this.#parts;
    const diagnostics: Diagnostic[] = [];
    for (const [printed, { address, range }] of targets) {
      if (presenceOf(address, scopes.root.instance).kind !== "absent") continue;
      const detail = `The configuration has no instance ${printed} to import into. Check the keys in its address.`;
      diagnostics.push(error("Configuration for import target does not exist", detail, range));
    }
    if (lacks !== undefined) {
      const detail = `An import into ${node.address} depends on ${describeOrigin(lacks.origin)}.`;
      findings.addGap({ kind: "deferred", subject: node.address, detail, range: lacks.range });
      diagnostics.push(warning("Import deferred", detail, lacks.range));
    }
    return diagnostics;
  }
}
