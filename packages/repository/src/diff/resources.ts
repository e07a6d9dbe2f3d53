import { withoutKeys } from "@tfwalk/core/addresses/contains";
import {
  formatInstance,
  inModule,
  type InstanceAddress,
  type ResourceInstanceAddress,
} from "@tfwalk/core/addresses/instance";
import { compareAddresses } from "@tfwalk/core/addresses/order";
import { formatResource } from "@tfwalk/core/addresses/resource";
import type { Change } from "@tfwalk/core/changes/change";
import { appendTo } from "@tfwalk/core/lists";
import { scan } from "@tfwalk/core/references/scan";
import { endsHere, partOf, pathsUnder, type Path } from "@tfwalk/core/state/paths";
import { placementOf, removalFinder } from "@tfwalk/core/state/placement";
import { ignoredPaths } from "@tfwalk/core/walk/resources/compare";
import { lazy } from "@tfwalk/hcl/lazy";
import { SENSITIVE } from "@tfwalk/hcl/values/marks";
import { nullValue, objectValue, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import { formatWithAnyKey, isDeferred } from "../symbolic/instances";
import type { ResourceEntry } from "../symbolic/side";
import { keyOf } from "../symbolic/terms";
import { syntaxOf } from "./causes";
import { kindOf, type Comparison } from "./comparison";
import { suggestMoves } from "./moves";
import { PostponedReads } from "./postponed";
import type { ProviderChanges } from "./providers";
import type { ChangeKind, DiffResult, ResourceDiff } from "./result";
import type { SettingChanges } from "./settings";

interface Pair {
  readonly name: string;
  readonly before: ResourceEntry | undefined;
  readonly after: ResourceEntry | undefined;
}

const ORDER: readonly ChangeKind[] = ["removed", "forgotten", "changed", "added", "moved", "may-change"];
const NOTHING = objectValue(new Map());

/** Compares the instances of resources and data sources. */
export class ResourceComparer {
  readonly #comparison: Comparison;
  readonly #providers: ProviderChanges;
  readonly #settings: SettingChanges;
  readonly #listed: ResourceDiff[] = [];
  readonly #deferred: ResourceDiff[] = [];
  /** By the address of their block, with no keys. */
  readonly #pairs = new Map<string, Pair[]>();
  readonly #lone = { removed: new Array<ResourceEntry>(), added: new Array<ResourceEntry>() };
  readonly #changedBlocks = new Map<string, { readonly name: string; readonly module: string }[]>();
  readonly #postponed: PostponedReads;

  constructor(comparison: Comparison, providers: ProviderChanges, settings: SettingChanges) {
    this.#settings = settings;
    this.#comparison = comparison;
    this.#providers = providers;
    const { before, after } = comparison;
    this.#postponed = new PostponedReads(after.walked.started.built?.graph);
    const earlier = new Map(before.resources.map((entry) => [formatWithAnyKey(this.#destinationOf(entry)), entry]));
    const later = new Map(after.resources.map((entry) => [formatWithAnyKey(entry.address), entry]));
    dropRenamedData(earlier, later);
    for (const name of new Set([...later.keys(), ...earlier.keys()])) {
      const pair = { name, before: earlier.get(name), after: later.get(name) };
      const address = pair.after?.address ?? (pair.before && this.#destinationOf(pair.before));
      if (address !== undefined) appendTo(this.#pairs, formatInstance(withoutKeys(address)), pair);
    }
  }

  get blocks(): string[] {
    return [...this.#pairs.keys()];
  }

  /** Call it for a block only after those that the block reads. */
  compareBlock(block: string): void {
    const pairs = this.#pairs.get(block) ?? [];
    this.#pairs.delete(block);
    const [first] = pairs;
    const entry = first?.after ?? first?.before;
    if (entry === undefined) return;
    // A module that one side cannot see into is compared by its call.
    if (pairs.every((pair) => !(pair.before && pair.after)) && this.#isHiddenOnOneSide(pairs)) return;
    const lone = pairs.filter(({ before, after }) => !(before && after));
    const isUnlisted = (side: "before" | "after"): boolean =>
      lone.some((pair) => pair[side] !== undefined && isDeferred(pair[side].address));
    const has = (side: "before" | "after"): boolean => lone.some((pair) => pair[side] !== undefined);
    const isMuddled = (isUnlisted("before") && has("after")) || (isUnlisted("after") && has("before"));
    for (const pair of pairs) {
      const found =
        pair.before && pair.after
          ? this.#changed(pair.name, pair.before, pair.after, block)
          : isMuddled
            ? undefined
            : this.#present(pair);
      if (found !== undefined) this.#add(found, block, pair.after ?? pair.before ?? entry);
    }
    if (isMuddled) this.#addMuddled(block, entry, lone);
  }

  result(): Pick<DiffResult, "resources" | "deferred" | "suggestedMoves"> {
    const rank = ({ change, action, mode }: ResourceDiff): number =>
      (mode === "data" ? ORDER.length : 0) +
      (action === "replace" && change === "changed" ? 0.5 : ORDER.indexOf(change));
    const sorted = (all: ResourceDiff[]): ResourceDiff[] =>
      all.sort((left, right) => rank(left) - rank(right) || compareAddresses(left.address, right.address));
    const suggested = suggestMoves(this.#lone.removed, this.#lone.added);
    const suggestedMoves = suggested.map(({ from, to }) => ({
      from: formatInstance(this.#destinationOf(from)),
      to: formatInstance(to.address),
    }));
    return { resources: sorted(this.#listed), deferred: sorted(this.#deferred), suggestedMoves };
  }

  #destinationOf({ address }: ResourceEntry): InstanceAddress {
    const { moves } = this.#comparison;
    return moves.size === 0 ? address : (moves.get(formatWithAnyKey(address)) ?? address);
  }

  #isHiddenOnOneSide(pairs: readonly Pair[]): boolean {
    const { before, after } = this.#comparison;
    return pairs.every((pair) => {
      const { module } = pair.after?.address ?? (pair.before ? this.#destinationOf(pair.before) : { module: [] });
      const other = pair.after ? before : after;
      return module.some((_, depth) =>
        other.frames
          .get(formatInstance(withoutKeys({ module: module.slice(0, depth + 1) })))
          ?.some(({ isOpaque }) => isOpaque),
      );
    });
  }

  #add(found: ResourceDiff, block: string, { address, resource, frame }: ResourceEntry): void {
    const { address: name, change, because, action } = found;
    if (change !== "moved") {
      const isFirst = change !== "may-change" || because.length === 0;
      this.#comparison.markChanged(
        name,
        isFirst ? [] : because,
        action === "update" && resource.address.type === "terraform_data" ? ["id"] : [],
      );
      appendTo(this.#changedBlocks, block, { name, module: formatWithAnyKey({ module: frame.steps }) });
      if (found.mode === "managed" && change !== "removed" && change !== "forgotten")
        this.#postponed.noteChange(name, block, frame);
    }
    (isDeferred(address) ? this.#deferred : this.#listed).push(found);
    if (!isDeferred(address) || change === "moved" || found.arguments.length === 0) return;
    const detail = "Its instances cannot be listed, so its block is compared as one.";
    this.#comparison.gaps.push({ kind: "deferred", subject: name, detail, range: resource.range });
  }

  #addMuddled(block: string, { resource }: ResourceEntry, pairs: readonly Pair[]): void {
    for (const { name } of pairs) this.#comparison.markChanged(name, [block]);
    const { mode, type } = resource.address;
    const causes = this.#comparison.causes.at(block);
    this.#deferred.push({
      address: block,
      mode: mode === "data" ? mode : "managed",
      type,
      change: "may-change",
      arguments: [],
      because: [],
      causes,
    });
    const detail = "Its instances cannot be matched across the two revisions, because those of one cannot be listed.";
    this.#comparison.gaps.push({ kind: "deferred", subject: block, detail, range: resource.range });
  }

  #present({ name, before, after }: Pair): ResourceDiff | undefined {
    const entry = after ?? before;
    if (entry === undefined) return undefined;
    const comparison = this.#comparison;
    const { mode, type } = entry.resource.address;
    const values = argumentsOf(entry);
    const { reports } = comparison.differences(before ? values : NOTHING, after ? values : NOTHING, {
      resourceType: type,
      marked: [changeOf(entry)?.written],
    });
    const change = after ? "added" : mode === "managed" && this.#isForgotten(entry) ? "forgotten" : "removed";
    const imported = after && changeOf(after)?.importing !== undefined ? true : undefined;
    if (mode === "managed" && change !== "forgotten" && !imported && !isDeferred(entry.address))
      this.#lone[change].push(entry);
    const previous = formatWithAnyKey(entry.address);
    return {
      address: name,
      mode: mode === "data" ? mode : "managed",
      type,
      change,
      ...(previous !== name && { previousAddress: previous }),
      ...(imported && { imported }),
      arguments: reports,
      because: [],
      causes: comparison.causes.ofPresence(entry),
    };
  }

  readonly #removalOf = lazy(() => removalFinder(this.#comparison.after.walked.config));

  #isForgotten(entry: ResourceEntry): boolean {
    const { config } = this.#comparison.after.walked;
    const address = { ...entry.address, ...this.#destinationOf(entry) } as ResourceInstanceAddress;
    const placement = placementOf(address, config);
    if (placement.kind === "declared") return placement.resource.skipDestroy;
    const removal = this.#removalOf()(address);
    return removal === undefined ? entry.resource.skipDestroy : !removal.destroy;
  }

  #changed(name: string, before: ResourceEntry, after: ResourceEntry, block: string): ResourceDiff | undefined {
    const comparison = this.#comparison;
    const { reached } = comparison.outside;
    const previous = formatWithAnyKey(before.address);
    if (previous === name && reached?.has(block) === false) return undefined;
    this.#settings.compareInstances(block, before, after);
    const { mode, type } = after.resource.address;
    const isVerbatim = type === "terraform_data";
    const values = argumentsOf(after);
    const marked = [before, after].map((entry) => changeOf(entry)?.written);
    const ignored = ignoredPaths(after.resource).filter((path) => !isUnknownMap(path.reduce(partOf, marked[1])));
    const { found, reports } = comparison.differences(
      argumentsOf(before),
      values,
      { isVerbatim, ignored, resourceType: type, marked },
      ({ path }) =>
        comparison.readsIgnored(after.frame.tree.path, () => syntaxOf(after.resource.body, String(path[0]))),
    );
    for (const argument of editedUnder(ignored, argumentsOf(before), values)) comparison.markIgnored(block, argument);
    const counted = [...values.entries].filter(
      ([argument]) => !endsHere(ignored) && !endsHere(pathsUnder(ignored, argument)),
    );
    const reads = (wanted?: string): string[] =>
      comparison.changesBehind(
        ...counted.flatMap(([argument, value]) => (wanted === undefined || argument === wanted ? value : [])),
      );
    const triggers = this.#triggersOf(after);
    const because = [
      ...new Set([
        ...reads(),
        ...triggers,
        ...(mode === "data" ? this.#postponed.behind(block, after) : []).flatMap((one) => comparison.rootsOf(one)),
        ...this.#providers.changesFor(before, after),
        ...comparison.unseenBy(block, values, after.frame.provider(after.resource.provider, after.instance.names)),
      ]),
    ];
    if (isVerbatim && found.length === 0 && this.#changesSecrecy(before, after)) because.push("its sensitivity");
    const kind = kindOf(found, because);
    const change =
      kind === "changed" && isDeferred(after.address)
        ? "may-change"
        : (kind ?? (previous === name ? undefined : "moved"));
    if (change === undefined) return undefined;

    // The language itself says which argument of terraform_data replaces it.
    const replacing = found.filter(({ path }) => path[0] === "triggers_replace");
    const mayReplace = replacing.length + triggers.length + reads("triggers_replace").length > 0;
    const action =
      !isVerbatim || change === "moved"
        ? undefined
        : replacing.some(({ isCertain }) => isCertain)
          ? "replace"
          : mayReplace
            ? undefined
            : "update";
    return {
      address: name,
      mode: mode === "data" ? mode : "managed",
      type,
      change,
      ...(previous !== name && { previousAddress: previous }),
      ...(action !== undefined && { action }),
      arguments: reports,
      because,
      causes: comparison.causes.ofArguments(after, found),
    };
  }

  #changesSecrecy(before: ResourceEntry, after: ResourceEntry): boolean {
    return (argumentsOf(before).deepMarks & SENSITIVE) !== (argumentsOf(after).deepMarks & SENSITIVE);
  }

  #triggersOf({ resource, frame }: ResourceEntry): string[] {
    const module = formatWithAnyKey({ module: frame.steps });
    const blocks = resource.replaceTriggeredBy
      .flatMap((expression) => scan(expression).references)
      .flatMap(({ subject }) =>
        subject.kind === "resource" ? inModule(frame.tree.path, formatResource(subject.resource)) : [],
      );
    return blocks
      .flatMap((block) => this.#changedBlocks.get(block) ?? [])
      .flatMap((changed) => (changed.module === module ? this.#comparison.rootsOf(changed.name) : []));
  }
}

/** With what decides its instances and those of its modules, where those cannot be listed. */
function argumentsOf({ frame, resource, instance }: ResourceEntry): MappingValue {
  const own = frame.argumentsOf(resource, instance);
  const deciding = new Map<string, Value>();
  const { unknown } = frame.repetitionsOf(resource);
  if (unknown !== undefined && resource.repetition !== undefined) deciding.set(resource.repetition.kind, unknown);
  let prefix = "module_";
  for (let inner = frame; inner.caller !== undefined; inner = inner.caller.frame) {
    const call = inner.tree.caller?.call;
    const ofCall = call && inner.caller.frame.repetitionsOf(call).unknown;
    if (ofCall === undefined || call?.repetition === undefined) continue;
    deciding.set(prefix + call.repetition.kind, ofCall);
    prefix = `outer_${prefix}`;
  }
  return deciding.size === 0 ? own : objectValue(new Map([...own.entries, ...deciding]));
}

/** The arguments that differ where `ignore_changes` covers them. */
function editedUnder(ignored: readonly Path[], before: MappingValue, after: MappingValue): string[] {
  const paths = endsHere(ignored) ? [...after.entries.keys()].map((name) => [name]) : ignored;
  const keyAt = (whole: Value, path: Path): string =>
    keyOf(path.reduce<Value | undefined>(partOf, whole) ?? nullValue());
  return paths.flatMap((path) => (keyAt(before, path) === keyAt(after, path) ? [] : path.slice(0, 1)));
}

/** `ignore_changes` has no effect on a map that is unknown until the apply. */
function isUnknownMap(value: Value | undefined): boolean {
  return value?.kind === "unknown" && value.type.kind === "map";
}

function changeOf({ frame, resource, instance }: ResourceEntry): Change | undefined {
  return frame.walked?.resources.get(resource)?.changes.get(instance.key);
}

/** A data source has no state to move, so one that is only renamed, or declared once more or less, is no change. */
function dropRenamedData(earlier: Map<string, ResourceEntry>, later: Map<string, ResourceEntry>): void {
  const identityOf = (entry: ResourceEntry): string => `${entry.address.resource.type} ${keyOf(argumentsOf(entry))}`;
  const dataIn = (side: Map<string, ResourceEntry>): [string, ResourceEntry][] =>
    [...side].filter(([, { address }]) => address.resource.mode === "data");
  const known = [later, earlier].map((side) => lazy(() => new Set(dataIn(side).map(([, entry]) => identityOf(entry)))));
  const dropped = [earlier, later].map((side, at) => {
    const other = at === 0 ? later : earlier;
    return dataIn(side).filter(([name, entry]) => !other.has(name) && known[at]?.().has(identityOf(entry)) === true);
  });
  for (const [name] of dropped[0] ?? []) earlier.delete(name);
  for (const [name] of dropped[1] ?? []) later.delete(name);
}
