import { withoutKeys } from "@tfwalk/core/addresses/contains";
import { formatInstance } from "@tfwalk/core/addresses/instance";
import { formatProviderReference } from "@tfwalk/core/addresses/provider";
import { parseModuleAddress } from "@tfwalk/core/config/modules/address";
import { changeParts, partAt } from "@tfwalk/core/schemas/parts";
import { removalFinder } from "@tfwalk/core/state/placement";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { AS_WRITTEN, LIKELY_SECRET, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { compareText } from "@tfwalk/hcl/values/text";
import { objectValue, stringValue, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import { NO_NAMES } from "../evaluation/bindings";
import { entriesOf, itemsOf, textOf } from "../evaluation/values";
import { formatWithAnyKey } from "../symbolic/instances";
import type { ModuleFrame } from "../symbolic/module-frame";
import { namesSecret } from "../symbolic/secret-variables";
import { distinctCauses } from "./causes";
import type { Comparison } from "./comparison";
import type { DiffCause, ItemDiff } from "./result";
import type { Difference } from "./values";

/** Compares one call of a remote module. The arguments count only where its resources cannot be seen. */
export function compareCall(comparison: Comparison, path: string): ItemDiff[] {
  const { before, after, moves, causes } = comparison;
  const nameOf = ({ steps }: ModuleFrame): string => formatWithAnyKey({ module: steps });
  const earlier = new Map(
    [...before.frames.values()].flat().flatMap((frame) => {
      const address = moves.get(nameOf(frame)) ?? { module: frame.steps };
      return formatInstance(withoutKeys(address)) === path ? [[formatWithAnyKey(address), frame] as const] : [];
    }),
  );
  const later = new Map(after.frames.get(path)?.map((frame) => [nameOf(frame), frame]));
  return [...new Set([...later.keys(), ...earlier.keys()])].flatMap((name) => {
    const sides = [earlier.get(name), later.get(name)];
    const { call, tree } = (sides[1] ?? sides[0])?.tree.caller ?? {};
    const isHidden = sides.some((frame) => frame?.isOpaque === true);
    const [old, fresh] = sides.map((frame) => frame && valuesOf(frame, isHidden));
    const isRemote = [old, fresh].some(
      (value) => parseModuleAddress(textOf(value?.entries.get("source")) ?? "")?.kind !== "local",
    );
    if (call === undefined || tree === undefined || !(isHidden || (isRemote && old && fresh))) return [];
    const causesOf = (found: readonly Difference[]): DiffCause[] => {
      const ofArgument = (argument: string): DiffCause[] => {
        const given = call.arguments.get(argument)?.expression;
        return given === undefined && old?.entries.has(argument) === false
          ? []
          : causes.ofExpression(`${path}.var.${argument}`, tree.path, [given]);
      };
      return distinctCauses([
        ...causes.at(path),
        ...(old && fresh ? found.flatMap(({ path: [first] }) => ofArgument(String(first))) : []),
      ]);
    };
    const items = comparison.item(
      name,
      old && withoutCredentials(old),
      fresh && withoutCredentials(fresh),
      causesOf,
      comparison.unseenBy(path, fresh),
      // A variable with no type keeps what it is given, and a null takes the place of its default.
      { isVerbatim: isHidden && old !== undefined && fresh !== undefined, mayBeConverted: true },
    );
    if (!isHidden) return items.slice(0, 1);
    for (const { change, because, arguments: differences } of items) {
      comparison.markChanged(name, change === "may-change" ? because : []);
      if (change === "may-change" && differences.length === 0) continue;
      const why = sides.map((frame) => frame?.tree.opaque).find((reason) => reason !== undefined) ?? "is mocked";
      comparison.gaps.push({
        kind: "opaque-module",
        subject: name,
        detail: `This module ${why}, so what the change does inside it is not known.`,
        range: call.range,
      });
    }
    return items.map((item) =>
      item.change === "removed" && isForgotten(comparison, sides[0]) ? { ...item, change: "forgotten" } : item,
    );
  });
}

/** Whether a `removed` block leaves all that a module holds in place. */
function isForgotten({ after }: Comparison, frame: ModuleFrame | undefined): boolean {
  const resource = { mode: "managed", type: "", name: "", key: undefined } as const;
  return (
    frame !== undefined && removalFinder(after.walked.config)({ module: frame.steps, resource })?.destroy === false
  );
}

function valuesOf(frame: ModuleFrame, withArguments: boolean): MappingValue {
  const { call } = frame.tree.caller ?? {};
  const parent = frame.caller?.frame;
  if (!withArguments || call === undefined || parent === undefined) {
    const pinned = [
      ["source", call?.source],
      ["version", call?.version],
    ] as const;
    return objectValue(
      new Map(
        pinned.flatMap(([name, expression]) =>
          expression && parent ? [[name, parent.evaluate(expression)] as const] : [],
        ),
      ),
    );
  }
  const { unknown } = parent.repetitionsOf(call);
  const entries = new Map(frame.callArguments().entries);
  if (unknown !== undefined) entries.set(call.repetition?.kind ?? "", unknown);
  if (call.providers.length > 0) {
    const passed = call.providers.map(
      ({ inChild, inParent }) =>
        [formatProviderReference(inChild), stringValue(formatProviderReference(inParent))] as const,
    );
    entries.set("providers", objectValue(new Map(passed)));
  }
  return objectValue(entries);
}

/** A user and password, or any parameter but those that choose a revision. */
const CREDENTIALS = /:\/\/[^/]*@|[?&](?!ref=|depth=)\w+=/;

function withoutCredentials(values: MappingValue): Value {
  const source = values.entries.get("source");
  if (source?.kind !== "string" || !CREDENTIALS.test(source.value.replace("ssh://git@", ""))) return values;
  return objectValue(new Map(values.entries).set("source", withMarks(source, SENSITIVE)));
}

export function compareOutputs(comparison: Comparison): ItemDiff[] {
  const { before, after, causes, outside } = comparison;
  const [earlier, later] = [before.root, after.root].map(({ tree }) => tree.module.outputs);
  return [...new Set([...(later?.keys() ?? []), ...(earlier?.keys() ?? [])])].sort(compareText).flatMap((name) => {
    const address = `output.${name}`;
    const [old, fresh] = [earlier?.get(name), later?.get(name)];
    if (old && fresh && outside.reached?.has(address) === false && comparison.moves.size === 0) return [];
    const because = [
      comparison.unseenBy(address, after.root.output(name)),
      old && fresh && old.sensitive !== fresh.sensitive ? "its sensitivity" : [],
    ].flat();
    const [from, to] = [before, after].map(({ root }) => {
      const evaluated = root.output(name);
      const value = evaluated && withTypesOf(root.walked?.outputs.get(name), evaluated);
      return value?.kind === "string" && namesSecret(name) ? withMarks(value, LIKELY_SECRET) : value;
    });
    // A state does not keep an output that is null.
    if (!(from && to) && (from ?? to)?.kind === "null") return [];
    return comparison.item(
      address,
      from,
      to,
      () => causes.ofExpression(address, "", [fresh?.value.expression]),
      because,
      { isVerbatim: true },
      () => old !== undefined && comparison.readsIgnored("", () => (fresh ? [fresh.value.expression] : [])),
    );
  });
}

/** The evaluation that gives unknowns their terms skips some conversions, such as a conditional's, which the walk makes. */
function withTypesOf(walked: Value | undefined, value: Value): Value {
  if (walked === value || value.kind === "unknown") return value;
  if (walked?.whollyKnown === true) return withMarks(walked, value.marks);
  const count = (whole: Value): number => itemsOf(whole).length + entriesOf(whole).size;
  const isAligned =
    walked !== undefined &&
    !["unknown", "set"].includes(walked.kind) &&
    value.kind !== "set" &&
    count(walked) === count(value);
  // The mark leaves a difference in its type uncertain.
  if (!isAligned) return withMarks(value, AS_WRITTEN);
  const typed = changeParts(walked, (part, key) => withTypesOf(part, partAt(value, key) ?? part));
  return withMarks(typed, value.marks);
}

export function compareBackends(comparison: Comparison): ItemDiff[] {
  const [earlier, later] = [comparison.before, comparison.after].map(({ root }) => {
    const { backend } = root.tree.module;
    return (
      backend &&
      objectValue(
        new Map(root.body(backend.body, NO_NAMES).entries).set("type", stringValue(backend.labels[0] ?? backend.type)),
      )
    );
  });
  return comparison.item("backend", earlier, later, () => comparison.causes.at(""));
}
