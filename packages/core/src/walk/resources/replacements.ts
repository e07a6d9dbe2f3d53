import { error, warning, withCode, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { formatDeclaration, formatInstance, type InstanceAddress } from "../../addresses/instance";
import { parseInstanceAddress } from "../../addresses/parse-instance";
import type { ChangeLog } from "./change-log";

const LISTED_INSTANCES = 5;

/** The instances that the caller asks to have replaced. */
export class Replacements {
  readonly diagnostics: Diagnostic[] = [];
  readonly #requested = new Map<string, InstanceAddress>();

  constructor(addresses: readonly string[], isDestroying: boolean) {
    if (isDestroying && addresses.length > 0) {
      this.diagnostics.push(error("Unsupported plan mode", "A plan that destroys everything cannot replace anything."));
    }
    for (const text of addresses) {
      const address = parseInstanceAddress(text);
      if (address?.resource?.mode === "managed") {
        this.#requested.set(formatInstance(address), address);
      } else {
        const detail = 'Name one instance of a managed resource, such as aws_instance.web or aws_instance.web["a"].';
        const summary = `Invalid force-replace address ${JSON.stringify(text)}`;
        this.diagnostics.push(withCode("invalid-replace", error(summary, detail)));
      }
    }
  }

  has(printedAddress: string): boolean {
    return this.#requested.size > 0 && this.#requested.has(printedAddress);
  }

  /** A request that matches nothing would otherwise look like a plan with nothing to replace. */
  unmatched(log: ChangeLog): Diagnostic[] {
    if (this.#requested.size === 0) return [];
    const { changes, deferrals } = log.inOrder();
    const names = new Set(changes.map(({ name }) => name));
    const deferred = new Set(deferrals.map(({ address }) => formatDeclaration(address)));
    return [...this.#requested].flatMap(([name, address]) => {
      const block = formatDeclaration(address);
      if (names.has(name) || deferred.has(block)) return [];
      const siblings = changes.filter((change) => formatDeclaration(change.address) === block).map((one) => one.name);
      if (siblings.length === 0) {
        return warning("Address matches nothing", `The plan has no ${name} to replace.${didYouMean(name, names)}`);
      }
      const listed = siblings.slice(0, LISTED_INSTANCES).join(", ") + (siblings.length > LISTED_INSTANCES ? ", …" : "");
      const detail = `${name} is no instance, so it is not replaced. Name one with its keys: ${listed}.`;
      return warning("Incompletely-matched force-replace resource instance", detail);
    });
  }
}
