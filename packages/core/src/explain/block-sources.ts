import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Value } from "@tfwalk/hcl/values/value";
import { formatChildModule, inModule } from "../addresses/instance";
import type { ModuleCall, Repetition, Resource } from "../config/model";
import { iterationsOf, type Expansion, type Iteration } from "../evaluation/expansion";
import type { InstanceScope } from "../evaluation/instance-scope";
import { follow, followBody, iteratorFollower } from "./follow";
import { valueOf, type Frame } from "./frame";
import { deepestPart, EVERY, isKey, KEYS, partAt, type Path } from "./path";
import { writtenPart, type Source } from "./source";

/** A local value or an output. */
export function namedSource(
  kind: "local" | "output",
  name: string,
  wanted: Path,
  scope: InstanceScope,
): Source | undefined {
  const { instance } = scope;
  const table = kind === "local" ? "locals" : "outputs";
  const [expression, whole] = [instance.tree.module[table].get(name)?.value.expression, instance[table].get(name)];
  if (expression === undefined || whole === undefined) return undefined;
  const { value, path } = deepestPart(whole, wanted);
  return {
    kind,
    name: inModule(instance.address, `${kind}.${name}`),
    path,
    value,
    range: writtenPart(expression, path).range,
    explain: (frameIn) => follow(expression, path, frameIn(scope)),
  };
}

/** `name` is the resource's address in its module. */
export function resourceSource(name: string, wanted: Path, scope: InstanceScope): Source | undefined {
  const { instance } = scope;
  const resource = instance.tree.module.resources.get(name);
  const planned = resource && instance.resources.get(resource);
  if (resource === undefined || planned === undefined) return undefined;
  const { repetition, body } = resource;
  const { value, path } = deepestPart(planned.value, wanted);
  const kind = resource.address.mode === "data" ? "data" : "resource";
  const source = { kind, name: inModule(instance.address, name), path, value } as const;
  const chosen = chosenInstances(planned.expansion, path);
  if (chosen === undefined) return { ...source, ...ofRepetition(resource, scope) };

  const { iterations, inside } = chosen;
  const written = writtenRange(resource, inside);
  const key = iterations[0]?.key;
  const first = key === undefined ? planned.value : partAt(planned.value, [key]);
  const mockable = { target: inModule(instance.tree.path, name), path: inside, instance: first };
  return {
    ...source,
    range: written ?? resource.range,
    note:
      written === undefined && isKey(inside[0]) && value.whollyKnown
        ? "comes from a state, a mock or its provider"
        : undefined,
    mockable: resource.address.mode === "ephemeral" ? undefined : mockable,
    explain(frameIn) {
      for (const iteration of iterations) followBody(body, inside, inInstance(frameIn(scope), repetition, iteration));
    },
  };
}

/** One source for each output that is used of each instance. `whole` gives the call's value. */
export function callSources(name: string, path: Path, scope: InstanceScope, whole: () => Value | undefined): Source[] {
  const { instance } = scope;
  const [call, made] = [instance.tree.module.moduleCalls.get(name), instance.calls.get(name)];
  if (call === undefined || made === undefined) return [];
  const ofCall = (wanted: Path, more: Partial<Source>): Source[] => {
    const value = whole();
    const address = formatChildModule(instance.address, name);
    return value === undefined ? [] : [{ kind: "module", name: address, ...deepestPart(value, wanted), ...more }];
  };
  const chosen = chosenInstances(made.expansion, path);
  if (chosen === undefined) return ofCall(path, ofRepetition(call, scope));

  const { iterations, inside } = chosen;
  const [output, ...rest] = inside;
  return iterations.flatMap(({ key }) => {
    const child = made.instances.get(key);
    if (child === undefined) return [];
    if (!made.isTransparent(child)) {
      const mockable = { target: child.tree.path, path: inside };
      return ofCall(key === undefined ? inside : [key, ...inside], { range: call.range, mockable }).map((source) =>
        source.value.whollyKnown ? { ...source, note: "comes from a mock" } : source,
      );
    }
    const names = isKey(output) ? [String(output)] : output === KEYS ? [] : [...child.outputs.keys()];
    return names.flatMap((each) => namedSource("output", each, rest, scope.within(child)) ?? []);
  });
}

export function followRepetition({ kind, expression }: Repetition, frame: Frame): void {
  const isSet = valueOf(expression, frame)?.type.kind === "set";
  follow(expression, kind === "for_each" && !isSet ? [KEYS] : [], frame);
}

/** The frame of one instance of a block, in which `each` leads to the block's `for_each`. */
export function inInstance(frame: Frame, repetition: Repetition | undefined, iteration: Iteration): Frame {
  if (repetition === undefined) return frame;
  const bindings = new Map(frame.bindings);
  if (repetition.kind === "for_each")
    bindings.set("each", iteratorFollower(repetition.expression, iteration.key ?? EVERY, frame));
  if (repetition.kind === "count") bindings.set("count", () => undefined);
  return { ...frame, bindings, scope: frame.scope.with({ repetition: repetition.kind, iteration }) };
}

/** Undefined where it matters only which instances there are. `inside` is the path from each. */
function chosenInstances(
  expansion: Expansion,
  path: Path,
): { iterations: readonly Iteration[]; inside: Path } | undefined {
  if (expansion.kind === "single") return { iterations: iterationsOf(expansion), inside: path };
  const [step, ...inside] = path;
  if (step === KEYS) return undefined;
  const iterations = isKey(step) ? iterationAt(expansion, step) : iterationsOf(expansion);
  return iterations.length === 0 ? undefined : { iterations, inside };
}

function iterationAt(expansion: Expansion, key: string | number): Iteration[] {
  if (expansion.kind === "count") return Number(key) < expansion.count ? [{ key: Number(key) }] : [];
  const value = expansion.kind === "for_each" ? expansion.entries.get(String(key)) : undefined;
  return value === undefined ? [] : [{ key: String(key), value }];
}

function ofRepetition({ repetition, range }: Resource | ModuleCall, scope: InstanceScope): Partial<Source> {
  if (repetition === undefined) return { range };
  return { range: repetition.expression.range, explain: (frameIn) => followRepetition(repetition, frameIn(scope)) };
}

function writtenRange({ body }: Resource, [step, ...rest]: Path): Range | undefined {
  const expression = body.attributes.find(({ name }) => name === step)?.expression;
  if (expression !== undefined) return writtenPart(expression, rest).range;
  return body.blocks.find(({ type, labels }) => (type === "dynamic" ? labels[0] : type) === step)?.range;
}
