import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { inModule } from "../addresses/instance";
import { appendTo } from "../lists";
import type { GraphNode } from "../nodes/capabilities";

export interface Addressed extends GraphNode {
  readonly localName?: string | undefined;
  readonly action?: string | undefined;
}

/** An instance key. The brackets of `provider["…"]` are part of a name. */
const KEY = /(?<!(?:^|\.)provider)\[(?:\d+|\*|"(?:[^"\\]|\\.)*")\]/g;
const MODULE_PATH = /^(?:module\.[^.]+(?:\.|$))*/;

/** Finds vertices by what people type: the addresses of expressions and targets, and the names of `tofu graph`. */
export class AddressBook<Entry extends Addressed> {
  readonly #byId = new Map<string, Entry>();
  readonly #byAddress = new Map<string, Entry[]>();

  constructor(entries: Iterable<Entry>) {
    for (const entry of entries) this.add(entry);
  }

  add(entry: Entry): void {
    this.#byId.set(entry.id, entry);
    for (const address of addressesOf(entry)) appendTo(this.#byAddress, address, entry);
  }

  /** A module's address stands for all that it holds. Any other leaves out the vertices that only keep order. */
  find(text: string): Entry[] {
    const name = withoutRootPrefix(text);
    const exact = this.#byId.get(name);
    if (exact !== undefined && (exact.address !== name || exact.action !== undefined)) return [exact];
    for (const address of [name, ...readingsOf(name)]) {
      const entries = this.#byAddress.get(address);
      if (entries === undefined) continue;
      if (entries.some(({ kind }) => kind === "module")) return [...entries, ...this.#inside(address)];
      const declared = entries.filter(({ bookkeeping }) => !bookkeeping);
      return declared.length > 0 ? declared : [...entries];
    }
    return [];
  }

  /** A sentence to append to a detail; empty when nothing is near. */
  suggest(text: string): string {
    const addresses = [...this.#byAddress.keys()];
    for (const reading of readingsOf(text).slice(0, 2)) {
      const near = didYouMean(reading, addresses);
      if (near !== "") return near;
    }
    const longer = addresses.find((address) => address.endsWith(`.${text}`));
    return longer === undefined ? "" : ` Did you mean ${longer}?`;
  }

  #inside(path: string): Entry[] {
    return [...this.#byId.values()].filter(({ module, bookkeeping, kind }) => {
      const closesResource = bookkeeping === true && (kind === "provider" || kind === "ephemeral");
      return !closesResource && (module === path || module.startsWith(`${path}.`));
    });
  }
}

function addressesOf({ address, module, localName, resourceType }: Addressed): string[] {
  if (localName !== undefined) return [address, inModule(module, `provider.${localName}`)];
  // The address of a block stands for the vertices of its instances too.
  return resourceType !== undefined && address.includes("[") ? [address, address.replace(KEY, "")] : [address];
}

/** The addresses that `text` may mean, best first: as it is, as a module's output, then without trailing attributes. */
function readingsOf(text: string): string[] {
  const plain = text.replace(KEY, "");
  const module = MODULE_PATH.exec(plain)?.[0] ?? "";
  const parts = plain
    .slice(module.length)
    .replace(/^resource\./, "")
    .split(".");
  const readings = [module + parts.join(".")];
  if (module.endsWith(".")) readings.push(`${module}output.${parts[0] ?? ""}`);
  // What follows a provider's name is an alias, so dropping it would find another configuration.
  if (!/^provider\b/.test(parts[0] ?? "")) {
    readings.push(module + parts.slice(0, 3).join("."), module + parts.slice(0, 2).join("."));
  }
  return readings;
}

/** A name may be pasted from `tofu graph`, which puts `[root]` before each. */
export function withoutRootPrefix(text: string): string {
  return text.trim().replace(/^\[root\] /, "");
}
