import { formatDeclaration, formatInstance } from "@tfwalk/core/addresses/instance";
import { objectName, type Change } from "@tfwalk/core/changes/change";
import { Targeting } from "@tfwalk/core/evaluation/targeting";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import { findCreateFirst } from "@tfwalk/core/graph/create-first";
import { isStep, selectableOf, type GraphNodeStep } from "@tfwalk/core/nodes/capabilities";
import type { WayOut } from "@tfwalk/core/reports/result";
import { withLastKey } from "@tfwalk/core/state/move-index";
import { changeState } from "@tfwalk/core/state/state";
import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace, type Range } from "@tfwalk/hcl/diagnostics/range";
import { buildScenario, planGraphOf, stepsIn, storedName, type Scenario } from "./scenario";

/** The search stops at whichever of these comes first. */
const MOST = { offers: 4, offersOfOneKind: 2, trials: 200, vertices: 2_000_000 };

interface Candidate {
  readonly way: WayOut;
  /** Builds the graphs that it leads to, and says whether they are all free of cycles. */
  works(): boolean;
}

/** Edits and first steps that were tried, and with which the apply has no cycle. */
export function findWaysOut(scenario: Scenario, built: BuiltGraph): WayOut[] {
  const onLoops = new Set(built.cycles.flatMap(({ loop }) => loop.map(({ from }) => from)));
  const members = built.cycles.flatMap((cycle) => cycle.members).filter(isStep);
  const steps = members.toSorted((a, b) => Number(onLoops.has(b.id)) - Number(onLoops.has(a.id)));
  const trials = Math.min(MOST.trials, Math.ceil(MOST.vertices / built.graph.vertices.length));
  const kinds = [createFirstEdits(scenario, steps), dependsOnEdits(scenario, steps), firstTargets(scenario, steps)];
  const found = kinds.flatMap((candidates) => {
    const working: WayOut[] = [];
    for (const candidate of candidates.slice(0, Math.ceil(trials / kinds.length))) {
      // An edit to several blocks is offered only where none to a single block does.
      if (working.length >= (candidate.way.addresses.length > 1 ? 1 : MOST.offersOfOneKind)) continue;
      if (candidate.works()) working.push(candidate.way);
    }
    return working;
  });
  return found.slice(0, MOST.offers);
}

function hasNoCycle(scenario: Scenario): boolean {
  const { cycles, diagnostics } = buildScenario(scenario).built;
  return cycles.length === 0 && !hasErrors(diagnostics);
}

/** Each block alone, and then all of them together. */
function aloneThenTogether<Item>(items: readonly Item[]): (readonly Item[])[] {
  const alone = items.map((item) => [item]);
  return items.length > 1 ? [...alone.slice(0, MOST.trials / 10), items] : alone;
}

function createFirstEdits(scenario: Scenario, steps: readonly GraphNodeStep[]): Candidate[] {
  if (scenario.kind === "destroy") return [];
  const createFirst = findCreateFirst(scenario.planGraph ?? planGraphOf(scenario).graph);
  const declared = steps.filter(({ change, kind }) => kind === "resource" && change.resource !== undefined);
  const sources = new Map(
    declared
      .flatMap(({ blockAddress }) => createFirst.get(blockAddress) ?? [])
      .map(({ address, range }) => [address, range]),
  );
  const others = new Map(
    declared
      .filter(({ blockAddress }) => !createFirst.has(blockAddress))
      .map(({ blockAddress, range }) => [blockAddress, range]),
  );
  const edit =
    (isSet: boolean) =>
    (blocks: readonly (readonly [string, Range | undefined])[]): Candidate => {
      const places = blocks
        .map(([address, range]) => (range === undefined ? address : `${address} (${formatPlace(range)})`))
        .join(" and ");
      return {
        way: {
          kind: isSet ? "set-create-before-destroy" : "drop-create-before-destroy",
          addresses: blocks.map(([address]) => address),
          range: blocks[0]?.[1],
          description: isSet
            ? `Set create_before_destroy = true in ${places}.`
            : `Drop create_before_destroy from ${places}.`,
        },
        works: () => hasNoCycle({ ...scenario, settings: new Map(blocks.map(([address]) => [address, isSet])) }),
      };
    };
  return [...aloneThenTogether([...sources]).map(edit(false)), ...aloneThenTogether([...others]).map(edit(true))];
}

function dependsOnEdits(scenario: Scenario, steps: readonly GraphNodeStep[]): Candidate[] {
  const entries = new Map<Range, string>();
  for (const { change, blockAddress, module } of steps) {
    for (const { range } of change.resource?.dependsOn ?? []) entries.set(range, blockAddress);
    for (let tree = scenario.config.modules.get(module); tree?.caller !== undefined; tree = tree.caller.tree) {
      for (const { range } of tree.caller.call.dependsOn) entries.set(range, tree.path);
    }
  }
  return Array.from(entries, ([range, owner]) => ({
    way: {
      kind: "remove-depends-on",
      addresses: [owner],
      range,
      description: `Remove ${range.text} from the depends_on of ${owner} (${formatPlace(range)}).`,
    },
    works: () => hasNoCycle({ ...scenario, without: range, planGraph: undefined }),
  }));
}

function firstTargets(scenario: Scenario, steps: readonly GraphNodeStep[]): Candidate[] {
  if ((scenario.target?.length ?? 0) + (scenario.exclude?.length ?? 0) > 0) return [];
  // A targeted plan must cover both addresses of each object that moves.
  const moved = scenario.state.instances.flatMap(({ address, movedFrom }) => (movedFrom ? [movedFrom, address] : []));
  const required = [...new Set(moved.map((address) => formatInstance(withLastKey(address, undefined))))];
  const managed = steps.filter(({ kind }) => kind === "resource");
  const distinctOf = (some: readonly GraphNodeStep[], name: (step: GraphNodeStep) => string): string[] => [
    ...new Set(some.map(name)),
  ];
  const wholeBlock = ({ change }: GraphNodeStep): string => formatInstance(withLastKey(change.address, undefined));
  const leaving = distinctOf(
    managed.filter(({ change }) => change.action === "delete"),
    ({ address }) => address,
  );
  const staying = distinctOf(
    managed.filter(({ change }) => change.action !== "delete"),
    wholeBlock,
  );
  return [...aloneThenTogether(staying), ...aloneThenTogether(leaving)].map((chosen) => {
    const target = [...new Set([...chosen, ...required])];
    const verb = scenario.kind === "destroy" ? "Destroy" : "Apply";
    return {
      way: {
        kind: "target-first",
        addresses: target,
        description: `${verb} with only ${target.join(" and ")} targeted first, and then the rest.`,
      },
      works: () => worksInTwoSteps(scenario, target),
    };
  });
}

/** Builds the targeted apply, and then the one that is left after it. */
function worksInTwoSteps(scenario: Scenario, target: readonly string[]): boolean {
  const planned = planGraphOf({ ...scenario, target });
  const targeting = new Targeting(planned.targets, []);
  const reached = new Set(planned.graph.vertices.map(({ value }) => selectableOf(value)?.declaration));
  const changes = scenario.changes.filter(
    ({ address }) => reached.has(formatDeclaration(address)) && targeting.plans(address),
  );
  const { built } = buildScenario({ ...scenario, target, changes, planGraph: planned.graph, settings: new Map() });
  if (built.cycles.length > 0 || hasErrors(built.diagnostics)) return false;

  const applied = new Map(stepsIn(built).map(({ change }) => [objectName(change), change.action]));
  const isGone = (name: string): boolean => applied.get(name) === "delete" || applied.get(name) === "forget";
  const left = scenario.changes.flatMap((change): Change[] => {
    if (!applied.has(objectName(change))) return [change];
    return isGone(objectName(change)) ? [] : [{ ...change, action: "no-op" }];
  });
  const state = changeState(scenario.state, (draft) => {
    const kept = scenario.state.instances.filter((stored) => !isGone(storedName(stored)));
    draft.length = 0;
    for (const stored of kept) draft.push(stored);
  });
  return hasNoCycle({ ...scenario, state, changes: left, planGraph: undefined });
}
