import { error, hasErrors, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatInstance, inModule, type InstanceKey } from "../../addresses/instance";
import { compareAddresses } from "../../addresses/order";
import { formatResource } from "../../addresses/resource";
import type { Certainty } from "../../changes/certainty";
import type { Change } from "../../changes/change";
import { hasStore } from "../../config/blocks/resource";
import type { Resource } from "../../config/model";
import type { Expanded, Expander } from "../../evaluation/expander";
import { assemble, iterationsOf, SINGLE, sizeOf, type Expansion } from "../../evaluation/expansion";
import { mergeInstanceDiagnostics } from "../../evaluation/instance-diagnostics";
import type { ModuleInstance } from "../../evaluation/module-instance";
import { presenceOf } from "../../evaluation/presence";
import type { Scopes } from "../../evaluation/scopes";
import { describeOrigin, PLACEHOLDER } from "../../evaluation/unknowns";
import type { BuiltGraph } from "../../graph/built";
import type { ProviderBinding } from "../../graph/function-tracker";
import type { Work } from "../../nodes/capabilities";
import type { ResourceNode, ResourceService } from "../../nodes/resource";
import { andThen } from "../../promises";
import { checkTypeExists, type Schemas } from "../../schemas/lookup";
import type { ResourceSchema } from "../../schemas/schema";
import type { StoredInstance } from "../../state/state";
import type { ChangeLog } from "./change-log";
import { embeddedSource } from "./decide";
import { ImportTargets } from "./imports";
import { InstancePlanner, type PlannedBlock, type PlannedInstance, type PlannerParts } from "./instance-planner";
import { partlyPlanned, readSpared, type Spared } from "./left-out";
import { storedValue, type Orphans } from "./orphans";
import { PendingChanges } from "./pending-changes";
import { checkUnplannedParts } from "./unplanned-parts";

interface Parts extends PlannerParts {
  readonly scopes: Scopes;
  readonly expander: Expander;
  readonly orphans: Orphans;
  readonly changes: ChangeLog;
  readonly built: Pick<BuiltGraph, "graph" | "providers">;
  readonly schemas: Schemas;
}

const NO_IMPORTS = new ImportTargets([]);

/** Expands resources, data sources and ephemeral resources, and plans each instance. */
export class Resources implements ResourceService {
  readonly #parts: Parts;
  readonly #pending: PendingChanges;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#pending = new PendingChanges(parts.built.graph, parts.changes);
  }

  plan(node: ResourceNode): Work {
    const { expander, built } = this.#parts;
    const { address, repetition, range } = node.declaration;
    const binding = built.providers.get(node);
    const schema = this.#schemaOf(node, binding);
    if (schema !== undefined && "severity" in schema) return [schema];
    return andThen(expander.expand(node.tree, { name: formatResource(address), repetition, range }), (expanded) => {
      if (hasErrors(expanded.diagnostics)) return expanded.diagnostics;
      const reading = node.imports.length === 0 ? NO_IMPORTS : this.#readImports(node, schema);
      return andThen(reading, (imports) => this.#planInstances({ node, binding, schema, imports }, expanded));
    });
  }

  #planInstances({ node, binding, schema, imports }: Omit<PlannedBlock, "waits">, expanded: Expanded): Work {
    const { expansions, diagnostics } = expanded;
    const { repetition } = node.declaration;
    if (hasErrors(imports.diagnostics)) return [...diagnostics, ...imports.diagnostics];
    const waits = (module: ModuleInstance): Certainty =>
      node.kind === "data" ? this.#pending.before(node, module) : "no";
    const instances =
      repetition === undefined
        ? expansions.map(({ scope }) => scope)
        : expansions.flatMap(({ scope, expansion }) =>
            iterationsOf(expansion).map((iteration) => scope.ofIteration(repetition.kind, iteration)),
          );
    const block = { node, binding, schema, imports, waits };
    const planning = new InstancePlanner(this.#parts, block).plan(instances);
    return andThen(planning, (planned) => this.#conclude(block, expanded, planned));
  }

  /** Checks what no instance did, stores the values, and plans the stored instances that are left over. */
  #conclude(
    { node, schema, imports }: PlannedBlock,
    { expansions, diagnostics }: Expanded,
    planned: readonly PlannedInstance[],
  ): Work {
    const { scopes, orphans, targeting, state } = this.#parts;
    const { tree, declaration: resource } = node;
    const hasKeys = resource.repetition !== undefined || tree.caller !== undefined;
    const found = diagnostics.concat(
      mergeInstanceDiagnostics(planned, ({ name }) => (hasKeys ? name : "")),
      checkUnplannedParts(resource, schema, () => scopes.standIn(tree), planned.length > 0),
    );
    if (hasErrors(found)) return found;
    // With no state to tell which instances exist, references see all those that are declared.
    const spared =
      targeting.isPartial && !state.isEmpty
        ? readSpared(
            state.of(node.address).filter(({ address }) => !targeting.plans(address)),
            schema,
          )
        : undefined;
    if (spared !== undefined && "severity" in spared) return [...found, spared];
    this.#store(node, schema, expansions, planned, imports, spared);
    if (node.imports.length > 0) found.push(...this.#checkImports(node, imports));
    if (state.of(node.address).length === 0) return found;
    return orphans.planSurplus(node).then((surplus) => [...found, ...surplus]);
  }

  /** A provider that is running knows best. An error where it certainly lacks the type. */
  #schemaOf(
    { declaration, schema }: ResourceNode,
    binding: ProviderBinding | undefined,
  ): ResourceSchema | Diagnostic | undefined {
    if (binding === undefined || hasStore(declaration)) return schema;
    const { address, range } = declaration;
    const { source } = binding.node;
    const provider = this.#parts.providers.instancesOf(binding.node)[0];
    const known = provider?.resources?.schema ?? this.#parts.schemas.provider(source);
    const embedded = address.mode === "data" ? embeddedSource(provider, address.type) : undefined;
    if (embedded !== undefined) return { version: 0, block: embedded.schema };
    return checkTypeExists(known, source, address, range) ?? known?.resource(address.mode, address.type);
  }

  /** An `import` block may read the resource that it imports into, and then sees what the state has of it. */
  async #readImports(node: ResourceNode, schema: ResourceSchema | undefined): Promise<ImportTargets> {
    const { passes, scopes, state } = this.#parts;
    const { root } = scopes;
    if (node.tree === root.instance.tree) {
      const stored = state
        .of(node.address)
        .toSorted((a, b) => compareAddresses(formatInstance(a.address), formatInstance(b.address)));
      const values = await Promise.all(stored.map((one) => storedValue(one, schema, undefined)));
      const expansion = storedExpansion(node.declaration, stored);
      root.instance.resources.set(node.declaration, {
        expansion,
        value: assemble(expansion, values),
        schema,
        changes: new Map(),
      });
    }
    const blocks = node.imports.flatMap(({ root: tree, block }) =>
      scopes.realOf(tree).map((scope) => [block, scope] as const),
    );
    return passes.run(() => new ImportTargets(blocks));
  }

  #store(
    { address: block, declaration: resource }: ResourceNode,
    schema: ResourceSchema | undefined,
    expansions: Expanded["expansions"],
    planned: readonly PlannedInstance[],
    imports: ImportTargets,
    spared: Spared | undefined,
  ): void {
    const { changes: log, state } = this.#parts;
    let start = 0;
    for (const { scope, expansion } of expansions) {
      const own = planned.slice(start, (start += sizeOf(expansion)));
      const changes = new Map<InstanceKey, Change>();
      for (const { address, name, change } of own) {
        if (change === undefined) continue;
        changes.set(address.resource.key, change);
        // Where an import's target is unknown, any instance that the state lacks may be it.
        const mayBeImported = imports.isIncomplete && change.importing === undefined && state.at(name) === undefined;
        if (mayBeImported) log.defer({ address, resource });
        else log.add(change, block, scope.instance.address);
      }
      const module = scope.instance.address;
      const partial =
        spared && partlyPlanned(inModule(module, formatResource(resource.address)), expansion, own, spared.get(module));
      const value =
        partial ??
        assemble(
          expansion,
          own.map((instance) => instance.value),
        );
      scope.instance.resources.set(resource, { expansion, value, schema, changes });
      if (expansion.kind !== "deferred") continue;
      log.defer({
        address: { module: scope.instance.steps, resource: { ...resource.address, key: undefined } },
        resource,
      });
    }
  }

  #checkImports(node: ResourceNode, { targets, lacks, diagnostics: warnings }: ImportTargets): Diagnostic[] {
    const { scopes, notes } = this.#parts;
    const diagnostics = [...warnings];
    for (const [printed, { address, range }] of targets) {
      if (presenceOf(address, scopes.root.instance).kind !== "absent") continue;
      const detail = `The configuration has no instance ${printed} to import into. Check the keys in its address.`;
      diagnostics.push(error("Configuration for import target does not exist", detail, range));
    }
    if (lacks !== undefined) {
      const detail = `An import into ${node.address} depends on ${describeOrigin(lacks.origin)}.`;
      notes.addGapFrom(lacks.origin, { kind: "deferred", subject: node.address, detail, range: lacks.range });
      diagnostics.push(warning("Import deferred", detail, lacks.range));
    }
    return diagnostics;
  }
}

function storedExpansion({ repetition }: Resource, stored: readonly StoredInstance[]): Expansion {
  if (repetition?.kind === "count") return { kind: "count", count: stored.length };
  if (repetition?.kind !== "for_each") return stored.length > 0 ? SINGLE : { kind: "deferred", origin: undefined };
  return {
    kind: "for_each",
    entries: new Map(stored.map(({ address }) => [String(address.resource.key), PLACEHOLDER])),
  };
}
