import { withoutKeys } from "@tfwalk/core/addresses/contains";
import { formatInstance, inModule } from "@tfwalk/core/addresses/instance";
import { compareAddresses } from "@tfwalk/core/addresses/order";
import type { Config } from "@tfwalk/core/config/model";
import { appendTo } from "@tfwalk/core/lists";
import { boolValue, tupleValue, type Value } from "@tfwalk/hcl/values/value";
import { formatWithAnyKey } from "../symbolic/instances";
import type { ModuleFrame } from "../symbolic/module-frame";
import type { ResourceEntry } from "../symbolic/side";
import { kindOf, type Comparison } from "./comparison";
import { ofModule, ofResource, ofStateBlocks, present, variesByInstance, type Instructions } from "./instructions";
import type { ItemDiff } from "./result";
import { unmatchedText } from "./written";

/** Compares what changes how a plan is made or applied, and no argument: `lifecycle`, `depends_on` and the like. */
export class SettingChanges {
  readonly #comparison: Comparison;
  /** By the address of a block, which is listed once however many instances it has. */
  readonly #found = new Map<string, ItemDiff>();
  /** The later addresses of the blocks and module calls that move. */
  readonly #renamed = new Map<string, string>();
  readonly #rename = (address: string): string => this.#renamed.get(address) ?? address;
  /** The two instances that were compared last. */
  #last: readonly ResourceEntry[] = [];

  constructor(comparison: Comparison) {
    this.#comparison = comparison;
    const { before, after, moves } = comparison;
    const frames = [...before.frames.values()].flat();
    for (const from of [...before.resources.map(({ address }) => address), ...frames.map(addressOf)]) {
      const to = moves.size === 0 ? undefined : moves.get(formatWithAnyKey(from));
      if (to === undefined) continue;
      this.#renamed.set(formatInstance(withoutKeys(from)), formatInstance(withoutKeys(to)));
      for (let up = 0; up < Math.min(from.module.length, to.module.length); up++) {
        const [old = "", fresh = ""] = [from, to].map(({ module }) =>
          formatInstance(withoutKeys({ module: module.slice(0, module.length - up) })),
        );
        if (!after.frames.has(old)) this.#renamed.set(old, fresh);
      }
    }
  }

  compareInstances(block: string, before: ResourceEntry, after: ResourceEntry): void {
    const last = this.#last;
    this.#last = [before, after];
    const isRepeat = [before, after].every(
      ({ frame, resource }, at) =>
        last[at]?.frame === frame && last[at].resource === resource && !variesByInstance(resource),
    );
    if (isRepeat || this.#found.has(block)) return;
    const inherits = this.#rename(before.frame.tree.path) !== after.frame.tree.path;
    this.#compare(block, ofResource(before, this.#rename, inherits), ofResource(after, same, inherits));
  }

  result(): ItemDiff[] {
    const { before, after } = this.#comparison;
    for (const [path, frames] of before.frames) {
      const later = after.frames.get(this.#rename(path)) ?? [];
      const [old] = frames;
      const fresh = later.find(({ steps }) => steps.at(-1)?.key === old?.steps.at(-1)?.key) ?? later[0];
      if (old !== undefined && fresh !== undefined) this.#compareModules(old, fresh);
    }
    for (const name of newlyRequired(before.walked.config, after.walked.config))
      this.#add(`var.${name}`, {}, { required: boolValue(true) });
    return [...this.#found].sort(([left], [right]) => compareAddresses(left, right)).map(([, item]) => item);
  }

  #compareModules(before: ModuleFrame, after: ModuleFrame): void {
    const { path } = after.tree;
    const earlier = ofModule(before, this.#rename);
    for (const [name, fresh] of ofModule(after, same)) {
      const old = earlier.get(name);
      const address = name === "" ? path : inModule(path, name);
      const isSeen = !before.isOpaque && !after.isOpaque;
      if (old !== undefined) this.#compare(address, isSeen ? old : ofCall(old), isSeen ? fresh : ofCall(fresh));
    }
    if (before.isOpaque || after.isOpaque) return;

    const sides = [new Map<string, Value[]>(), new Map<string, Value[]>()] as const;
    const subjects = new Map<string, readonly [address: string, type: string]>();
    for (const [frame, side] of [
      [before, sides[0]],
      [after, sides[1]],
    ] as const) {
      for (const { address, type, value } of ofStateBlocks(frame)) {
        appendTo(side, `${type} ${address}`, value);
        subjects.set(`${type} ${address}`, [inModule(path, address), type]);
      }
    }
    for (const [key, [address, type]] of subjects) {
      // A block that comes or goes is listed already, as imported, forgotten or removed.
      const [was, is] = [this.#comparison.before, this.#comparison.after].map(({ walked }) =>
        declares(walked.config, address),
      );
      const [old, fresh] = sides.map((side) => side.get(key)).map((all) => all && tupleValue(all));
      if (was === is) this.#add(address, { [type]: old }, { [type]: fresh });
    }
  }

  #compare(address: string, before: Instructions, after: Instructions): void {
    const [old, fresh] = [{ ...before.values }, { ...after.values }];
    for (const [name, later] of Object.entries(after.written)) {
      const earlier = before.written[name];
      if (earlier !== undefined)
        [old[name], fresh[name]] = [unmatchedText(earlier, later), unmatchedText(later, earlier)];
    }
    this.#add(address, old, fresh);
  }

  #add(address: string, before: Instructions["values"], after: Instructions["values"]): void {
    const { found, reports } = this.#comparison.differences(present(before), present(after));
    const change = kindOf(found, []);
    if (change === undefined) return;
    this.#found.set(address, {
      address: `${address === "" ? "root module" : address} (settings)`,
      change,
      arguments: [...(this.#found.get(address)?.arguments ?? []), ...reports],
      because: [],
      causes: this.#comparison.causes.at(address),
    });
  }
}

/** The root variables that have no value and did not need one before. As many that go are taken for renamed. */
function newlyRequired(before: Config, after: Config): string[] {
  const [earlier = [], later = []] = [before, after].map(({ root, inputs }) =>
    [...root.module.variables.values()]
      .filter((variable) => variable.default === undefined && inputs.rangeOf(variable.name) === undefined)
      .filter((variable) => inputs.valueOf(variable) === undefined)
      .map(({ name }) => name),
  );
  const fresh = later.filter((name) => !earlier.includes(name));
  const gone = earlier.filter((name) => !after.root.module.variables.has(name));
  const declared = fresh.filter((name) => before.root.module.variables.has(name));
  if (before.root.module.filenames.length === 0) return [];
  return fresh.length - declared.length > gone.length ? fresh : declared;
}

function same(address: string): string {
  return address;
}

function addressOf({ steps }: ModuleFrame): { module: ModuleFrame["steps"] } {
  return { module: steps };
}

/** All that is known of a module that cannot be seen into. */
function ofCall({ values }: Instructions): Instructions {
  return { values: { depends_on: values.depends_on }, written: {} };
}

function declares({ modules }: Config, address: string): boolean {
  return (
    modules.has(address) ||
    [...modules.values()].some(
      ({ path, module }) =>
        address.startsWith(path) && module.resources.has(path === "" ? address : address.slice(path.length + 1)),
    )
  );
}
