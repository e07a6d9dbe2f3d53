import { basename } from "node:path";
import { appendTo } from "@tfwalk/core/lists";
import type { DeploymentId } from "../deployments/deployment";
import { addressKey, isExactAddress, mayBeSameState, type StateAddress } from "./addresses";
import type { KeptState } from "./kept-states";
import type { OutputRead } from "./output-uses";
import type { Need, Profile } from "./profile";

export interface Profiled {
  readonly id: DeploymentId;
  readonly profile: Profile;
}

/** A consumer's need, and a producer that meets it or may. */
export interface Match<Member extends Profiled = Profiled> {
  readonly consumer: Member;
  readonly producer: Member;
  readonly need: Need;
  /** `likely` is the one best guess, where an address is not wholly known. Any other guess is `possible`. */
  readonly certainty: "certain" | "likely" | "possible";
}

/** Finds the producers of each need among a repository's deployments. */
export class Matcher<Member extends Profiled> {
  readonly #byName = new Map<string, Member>();
  readonly #byFolder = new Map<string, Member[]>();
  readonly #byAddress = new Map<string, Member[]>();
  /** The states that are known only as patterns, and all of them. */
  readonly #patterns: [KeptState, Member][] = [];
  readonly #states: [KeptState, Member][] = [];

  constructor(members: readonly Member[]) {
    for (const member of members) {
      if (member.id.isDeclared) this.#byName.set(member.id.name, member);
      appendTo(this.#byFolder, member.id.path, member);
      for (const state of member.profile.states) {
        this.#states.push([state, member]);
        if (isExactAddress(state)) appendTo(this.#byAddress, addressKey(state), member);
        else this.#patterns.push([state, member]);
      }
    }
  }

  /** A deployment that reads its own state matches itself. */
  matchesOf(consumer: Member, need: Need): Match<Member>[] {
    const [certain, possible] = [new Set<Member>(), new Set<Member>()];
    const named = need.deployment === undefined ? undefined : this.#byName.get(need.deployment);
    for (const producer of named ? [named] : (this.#byFolder.get(need.unit ?? "") ?? [])) certain.add(producer);
    if (need.kind === "dependency" && need.unit === undefined)
      for (const [, member] of this.#states) possible.add(member);
    for (const state of need.states ?? []) {
      const sure = this.producersOf(state);
      for (const producer of sure) certain.add(producer);
      if (sure.length > 0) continue;
      for (const [kept, member] of isExactAddress(state) ? this.#patterns : this.#states)
        if (mayBeSameState(state, kept)) possible.add(member);
    }
    const guesses = [...possible].filter((producer) => !certain.has(producer) && producer !== consumer);
    const likely = certain.size === 0 ? bestGuess(need, guesses) : undefined;
    return [
      ...[...certain].map((producer) => ({ consumer, producer, need, certainty: "certain" as const })),
      ...guesses.map((producer) => ({
        consumer,
        producer,
        need,
        certainty: producer === likely ? ("likely" as const) : ("possible" as const),
      })),
    ];
  }

  /** Those that surely write the state at this address. */
  producersOf(state: StateAddress): readonly Member[] {
    if (!isExactAddress(state)) return [];
    return (
      this.#byAddress.get(addressKey(state)) ??
      this.#patterns.flatMap(([kept, member]) => (kept.isDefinite && mayBeSameState(state, kept) ? member : []))
    );
  }
}

/** The reads that must succeed and that a producer has no output for. */
export function unmetReads({ reads }: Need, { outputs }: Profile): OutputRead[] {
  return reads.filter(
    ({ output, isOptional }) => output !== undefined && !isOptional && outputs?.includes(output) === false,
  );
}

/** The only candidate that has the outputs which are read, or else the one whose folder the address is named after. */
function bestGuess<Member extends Profiled>(need: Need, candidates: readonly Member[]): Member | undefined {
  const able = candidates.filter(({ profile }) => unmetReads(need, profile).length === 0);
  const words = (text: string): string => `-${text.toLowerCase().replace(/[^a-z\d]+/g, "-")}-`;
  const address = words(
    (need.states ?? []).map(({ parts }) => parts.slice(parts.length > 1 ? 1 : 0).join("/")).join("/"),
  );
  const likeness = ({ id }: Member): number =>
    address.includes(words(basename(id.path))) ? basename(id.path).length : 0;
  const [first, second] = able.toSorted((left, right) => likeness(right) - likeness(left));
  if (first === undefined) return undefined;
  if (likeness(first) > (second ? likeness(second) : 0)) return first;
  const namesOutput = need.reads.some(
    ({ output }) => output !== undefined && first.profile.outputs?.includes(output) === true,
  );
  return second === undefined && namesOutput ? first : undefined;
}
