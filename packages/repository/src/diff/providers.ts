import { join } from "node:path";
import { inModule } from "@tfwalk/core/addresses/instance";
import {
  formatProviderConfiguration,
  formatProviderReference,
  formatProviderSource,
} from "@tfwalk/core/addresses/provider";
import type { Config, ProviderBlock } from "@tfwalk/core/config/model";
import { sourceOf } from "@tfwalk/core/config/provider-source";
import { readSourceIfPresent } from "@tfwalk/core/files/source";
import { SourceFile, type Range } from "@tfwalk/hcl/diagnostics/range";
import { parseFile } from "@tfwalk/hcl/syntax/parser";
import { nullValue, objectValue, stringValue, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import { objectOf } from "../evaluation/bindings";
import { entriesOf } from "../evaluation/values";
import { LOCK_FILE } from "../files/paths";
import type { ModuleFrame } from "../symbolic/module-frame";
import type { ResourceEntry, Side } from "../symbolic/side";
import { computed, keyOf } from "../symbolic/terms";
import { distinctCauses } from "./causes";
import type { Comparison } from "./comparison";
import type { ItemDiff } from "./result";

/** What a lock file holds, by source. */
type Locks = ReadonlyMap<string, { readonly version: string; readonly range: Range }>;

/** Compares the versions and the configurations of providers. */
export class ProviderChanges {
  readonly #comparison: Comparison;
  readonly #versions: ItemDiff[] = [];
  /** The providers that may be at another version. */
  readonly #upgraded = new Set<string>();

  constructor(comparison: Comparison) {
    this.#comparison = comparison;
    const sides = [comparison.before, comparison.after].map(({ walked }) => walked.config);
    const locks = sides.map(lockedVersions);
    const [before, after] = sides.map((config, at) => versionsOf(config, locks[at]));
    for (const [source, now] of after ?? []) {
      const earlier = before?.get(source);
      const address = `provider["${source}"]`;
      if (earlier === undefined) continue;
      const [was, is] = locks.map((lock) => lock.get(source));
      const range = was?.version === is?.version ? undefined : (is ?? was)?.range;
      const ofLock = range === undefined ? [] : [{ file: range.filename, range, removed: is === undefined }];
      const found = comparison.item(address, earlier, now, () =>
        distinctCauses([...comparison.causes.at(`${address} version`), ...ofLock]),
      );
      this.#versions.push(...found);
      // While the lock file holds the version, a constraint has no effect.
      if (found.length > 0 && (was === undefined || range !== undefined)) this.#upgraded.add(source);
    }
  }

  /** Why an instance's provider may treat it differently. */
  changesFor(before: ResourceEntry, after: ResourceEntry): string[] {
    const { provider } = after.resource;
    const source = formatProviderSource(sourceOf(after.frame.tree.module, provider.name));
    const [earlier, later] = [before, after].map(({ frame, resource, instance }) =>
      frame.provider(resource.provider, instance.names),
    );
    const isSame =
      earlier === undefined ||
      later === undefined ||
      keyOf(earlier) === keyOf(later) ||
      this.#comparison.differences(earlier, later).found.length === 0;
    return [
      ...(this.#upgraded.has(source) ? [`provider["${source}"]`] : []),
      ...(isSame ? [] : [`provider.${formatProviderReference(provider)}`]),
      ...this.#comparison.changesBehind(later ?? nullValue()),
    ];
  }

  /** Call it once the resources are compared, since a configuration may read them. */
  result(): ItemDiff[] {
    const { before, after, causes } = this.#comparison;
    const [earlier, later] = [before, after].map(configurationsOf);
    const configured = [...new Set([...(later?.keys() ?? []), ...(earlier?.keys() ?? [])])].flatMap((address) => {
      const { frame, block } = later?.get(address) ?? earlier?.get(address) ?? {};
      if (frame === undefined || block === undefined) return [];
      const declared = inModule(
        frame.tree.path,
        formatProviderConfiguration(sourceOf(frame.tree.module, block.name), block.alias),
      );
      // A block with no arguments is the same as none.
      const valueOf = (side: typeof earlier): Value => side?.get(address)?.value() ?? objectValue(new Map());
      return this.#comparison.item(address, valueOf(earlier), valueOf(later), (found) =>
        causes.ofBody(declared, frame.tree.path, block.body, found),
      );
    });
    return [...this.#versions, ...configured];
  }
}

function configurationsOf({
  frames,
}: Side): Map<string, { frame: ModuleFrame; block: ProviderBlock; value: () => Value }> {
  return new Map(
    [...frames.values()].flatMap(([frame]) =>
      Array.from(frame?.tree.module.providers ?? [], ([reference, block]) => {
        const value = (): Value => {
          const all = block.forEach && frame?.evaluate(block.forEach);
          const part = (text: string): Value => computed({ operator: text, operands: [], text });
          const body = frame?.body(
            block.body,
            new Map([["each", objectOf({ key: part("each.key"), value: part("each.value") })]]),
          );
          return objectValue(new Map([...entriesOf(body), ...(all ? [["for_each", all] as const] : [])]));
        };
        return frame ? [[inModule(frame.tree.path, `provider.${reference}`), { frame, block, value }] as const] : [];
      }).flat(),
    ),
  );
}

/** By source: the constraints that all the modules put on a provider, and the version that is locked. */
function versionsOf(config: Config, locked: Locks | undefined): Map<string, MappingValue> {
  const constraints = new Map<string, Set<string>>();
  for (const { module } of config.modules.values()) {
    const used = [...module.resources.values()].map(({ provider }) => ({
      source: sourceOf(module, provider.name),
      version: undefined,
    }));
    const configured = [...module.providers.values()].map(({ name, version }) => ({
      source: sourceOf(module, name),
      version,
    }));
    for (const { source, version } of [...used, ...configured, ...module.requiredProviders.values()]) {
      const all = constraints.get(formatProviderSource(source)) ?? new Set();
      for (const part of version?.split(",") ?? [])
        all.add(
          part
            .trim()
            .replace(/^([<>=~!]+)\s*/, "$1 ")
            .replace(/^= /, ""),
        );
      constraints.set(formatProviderSource(source), all);
    }
  }
  const optional = (text: string | undefined): Value =>
    text === undefined || text === "" ? nullValue() : stringValue(text);
  return new Map(
    Array.from(constraints, ([source, all]) => [
      source,
      objectValue(
        new Map([
          ["version", optional([...all].sort().join(", "))],
          ["locked_version", optional(locked?.get(source)?.version)],
        ]),
      ),
    ]),
  );
}

function lockedVersions(config: Config): Locks {
  const lock = readSourceIfPresent(config, join(config.directory, LOCK_FILE));
  return new Map(
    (lock instanceof SourceFile ? parseFile(lock, config.limits).body.blocks : []).flatMap(
      ({ labels: [source = ""], body }) => {
        const version = body.attributes.find(({ name }) => name === "version")?.expression;
        // Terraform and OpenTofu lock the same provider under different hosts.
        const sources = [source, source.replace(/^registry\.terraform\.io\//, "registry.opentofu.org/")];
        return version?.kind === "string"
          ? sources.map((each) => [each, { version: version.value, range: version.range }] as const)
          : [];
      },
    ),
  );
}
